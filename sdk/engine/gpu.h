// The Vulkan devices of this machine, and the one that a command works on.
#pragma once

#include <optional>
#include <string>

#include "sdk/engine/handles.h"

namespace ocrc::sdk {

class Gpu {
 public:
  // Starts Vulkan, once for the whole command. Without an index, takes the default device.
  explicit Gpu(std::optional<uint32_t> index);

  const ocrc_devices* devices() const { return devices_.get(); }
  const ocrc_device_info& info() const { return *info_; }

 private:
  Devices devices_;
  const ocrc_device_info* info_;
};

[[noreturn]] void fail_for_absent_device(uint32_t index, size_t count);

// Its name and version.
std::string driver_of(const ocrc_device_info& device);

// One JSON object, on one line, in the form that compiler::target_for_device takes.
std::string device_facts(const ocrc_device_info& device);

}  // namespace ocrc::sdk
