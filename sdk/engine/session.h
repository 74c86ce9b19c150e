// An engine on a device, as the commands that run something need it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sdk/engine/device.h"
#include "sdk/engine/handles.h"
#include "sdk/support/cache.h"
#include "sdk/support/files.h"

namespace ocrc::sdk {

// Makes an engine. It may keep the plan in `memory`, which outlives the engine.
using EngineMaker = std::function<Engine(const Device& device, const ocrc_engine_options& options,
                                         std::vector<uint8_t>& memory)>;

struct SessionOptions {
  std::filesystem::path plan;
  EngineMaker maker;  // used when `plan` is empty
  std::optional<uint32_t> device;
  std::filesystem::path cache = cache_folder() / "pipelines";  // empty: none
  uint32_t max_in_flight = 0;                                  // 0: the runtime's default
  uint32_t cpu_threads = 0;                                    // likewise
};

class Session {
 public:
  explicit Session(const SessionOptions& options);

  const Engine& engine() const { return engine_; }

  // Creating the Vulkan instance and device.
  double vulkan_start_us() const { return instance_us_ + engine().info().vulkan_start_us; }

 private:
  double instance_us_ = 0;
  std::vector<uint8_t> memory_;
  Engine engine_;
};

}  // namespace ocrc::sdk
