// An engine for a plan file or a model name, as the commands that run something need it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/engine/gpu.h"
#include "tools/engine/handles.h"

namespace ocrc::tools {

struct SessionOptions {
  std::filesystem::path plan;  // when empty, `model` is compiled for the device, once
  std::string model;
  std::optional<uint32_t> device;
  uint32_t max_in_flight = 0;  // 0: the runtime's default
};

class Session {
 public:
  explicit Session(const SessionOptions& options);

  ocrc_engine* engine() const { return engine_.get(); }

  // Creating the Vulkan instance and device.
  double vulkan_start_us() const { return instance_us_ + engine_info(engine()).vulkan_start_us; }

 private:
  void open_model(const std::string& name, const Gpu& gpu, const ocrc_engine_options& options);

  double instance_us_ = 0;
  std::vector<uint8_t> compiled_;  // a plan made just now, which the engine points into
  Engine engine_;
};

}  // namespace ocrc::tools
