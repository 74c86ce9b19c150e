// Times workloads on an engine. This folder needs the runtime only: no compiler, no image library.
#pragma once

#include <cstdint>
#include <ocrc.hpp>
#include <string>
#include <vector>

#include "tools/benchmark/replay.h"
#include "tools/benchmark/workloads.h"

namespace ocrc::tools {

// Each phase also goes through every input at least once.
struct BenchmarkSettings {
  double warm_up_seconds = 1;  // a GPU's clocks take time to rise
  double seconds = 2;
  uint32_t in_flight = 1;
  bool profile = false;
  bool host_clock = false;  // as for replay()
};

struct StartUp {
  double vulkan_us = 0;  // the driver's instance and device
  double load_us = 0;    // the rest, until the engine is ready
};

struct Stage {
  const char* name;
  double median_us;
};

struct Measurement {
  std::string name;
  std::string description;
  double first_call_us = 0;
  size_t calls = 0;
  double median_us = 0;
  double p99_us = 0;
  std::vector<Stage> stages;  // those that the runtime reports for this kind of call
  uint32_t median_submits = 0;
  size_t fp32_retries = 0;
  double calls_per_second = 0;        // with BenchmarkSettings::in_flight
  uint64_t peak_gpu_bytes = 0;        // so far, with one call in flight
  std::vector<ProgramTime> programs;  // of the first input
};

struct Benchmark {
  ocrc_engine_info engine;  // at the end
  std::vector<ocrc_variant_info> variants;
  StartUp start_up;
  BenchmarkSettings settings;
  std::vector<Measurement> measurements;
  uint64_t peak_host_bytes = 0;
};

Benchmark run_benchmark(const Engine& engine, const StartUp& start_up,
                        const std::vector<Workload>& workloads, const BenchmarkSettings& settings);

// The smallest value that this fraction of all the values does not exceed.
double percentile(std::vector<double> values, double fraction);

}  // namespace ocrc::tools
