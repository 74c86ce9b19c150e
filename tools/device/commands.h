// The commands of ocrc-device, one in each file of this folder. main.cpp fills in their arguments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "tools/benchmark/bench.h"

namespace ocrc::tools {

struct TargetArguments {
  std::optional<uint32_t> device;
  std::filesystem::path output;  // empty: standard output
};
void target_command(const TargetArguments& arguments);

struct TestArguments {
  std::filesystem::path plan;
  std::optional<uint32_t> device;
};
void test_command(const TestArguments& arguments);

void device_bench_command(const BenchOptions& arguments);

struct StatisticsArguments {
  std::filesystem::path plan;
  std::optional<uint32_t> device;
  std::string variant;  // empty: the first
  bool json = false;
};
void statistics_command(const StatisticsArguments& arguments);

}  // namespace ocrc::tools
