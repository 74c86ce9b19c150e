// The `bench` command of both programs, once its plan and pictures are found.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sdk/engine/session.h"
#include "tools/benchmark/measure.h"

namespace ocrc::tools {

struct BenchOptions {
  std::string plan;  // as it was given
  std::vector<std::filesystem::path> pictures;
  std::vector<std::string> shapes;
  bool networks = false;
  bool frames = false;
  std::optional<uint32_t> device;
  uint32_t cpu_threads = 0;
  BenchmarkSettings settings;
  bool json = false;
  std::filesystem::path trace = "trace.json";
};

void bench(const BenchOptions& arguments, sdk::SessionOptions options,
           const std::vector<ocrc_image>& pictures);

}  // namespace ocrc::tools
