// The devices of this machine, and the one that a command works on.
#pragma once

#include <optional>
#include <string>

#include "sdk/engine/handles.h"

namespace ocrc::sdk {

class Device {
 public:
  // Starts Vulkan, once for the whole command, unless the CPU is asked for by name. Without an
  // index, takes the default device.
  explicit Device(std::optional<uint32_t> index);
  // For work on Vulkan kernels: by default a software device will do, and the CPU will not.
  static Device for_vulkan(std::optional<uint32_t> index);

  // Null if Vulkan was not started.
  const ocrc_devices* devices() const { return devices_.get(); }
  const ocrc_device_info& info() const { return *info_; }
  bool is_cpu() const { return info_->type == OCRC_DEVICE_CPU; }

 private:
  Devices devices_;
  const ocrc_device_info* info_;
};

// From a number of `ocrc devices`, or "cpu".
uint32_t parse_device(const std::string& text);

// Its name and version.
std::string driver_of(const ocrc_device_info& device);

// One JSON object, on one line, in the form that compiler::target_for_device takes.
std::string device_facts(const ocrc_device_info& device);

}  // namespace ocrc::sdk
