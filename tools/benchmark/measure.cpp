#include "tools/benchmark/measure.h"

#ifdef _WIN32
#include <windows.h>
// psapi.h needs windows.h first.
#include <psapi.h>
#else
#include <sys/resource.h>
#endif

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>

#include "sdk/engine/handles.h"
#include "sdk/support/stopwatch.h"
#include "tools/common/internals.h"

namespace ocrc::tools {
namespace {

constexpr double kMaxReplays = 200;

constexpr std::pair<const char*, double ocrc_statistics::*> kStages[] = {
    {"upload", &ocrc_statistics::upload_us}, {"det", &ocrc_statistics::det_us},
    {"boxes", &ocrc_statistics::boxes_us},   {"rec", &ocrc_statistics::rec_us},
    {"decode", &ocrc_statistics::decode_us},
};

// Whole rounds, so that every input counts equally. total_us is the time that the caller saw.
std::vector<ocrc_statistics> time_calls(const Workload& workload, double seconds) {
  std::vector<ocrc_statistics> calls;
  const sdk::Stopwatch phase;
  do {
    for (size_t input = 0; input < workload.input_count; ++input) {
      const sdk::Stopwatch call;
      ocrc_statistics statistics = workload.call(input);
      statistics.total_us = call.microseconds();
      calls.push_back(statistics);
    }
  } while (phase.seconds() < seconds);
  return calls;
}

double calls_per_second(const Workload& workload, double seconds, uint32_t threads) {
  std::atomic<size_t> calls = 0;
  const sdk::Stopwatch phase;
  const auto work = [&] {
    do {
      workload.call(calls++ % workload.input_count);
    } while (phase.seconds() < seconds || calls < workload.input_count);
  };
  std::vector<std::future<void>> workers;
  for (uint32_t i = 0; i < threads; ++i) workers.push_back(std::async(std::launch::async, work));
  for (std::future<void>& worker : workers) worker.get();
  return static_cast<double>(calls) / phase.seconds();
}

template <typename Field>
double percentile_of(const std::vector<ocrc_statistics>& calls, Field ocrc_statistics::* field,
                     double fraction) {
  std::vector<double> values;
  for (const ocrc_statistics& call : calls) values.push_back(call.*field);
  return percentile(std::move(values), fraction);
}

std::vector<ProgramTime> replay_programs(const Engine& engine, const Workload& workload,
                                         uint32_t replays, const BenchmarkSettings& settings) {
  std::vector<ProgramTime> programs;
  for (const std::string& name : workload.programs) {
    workload.call(0);
    // Not every page needs CLS, and a blank one needs no REC.
    if (!has_run(engine, name)) continue;
    ProgramTime& program =
        programs.emplace_back(replay(engine, name, replays, settings.host_clock));
    program.last_pass_only = program.whole.items < workload.items;
    if (!settings.profile) program.steps.clear();
  }
  return programs;
}

Measurement measure_latency(const Engine& engine, const Workload& workload,
                            const BenchmarkSettings& settings) {
  Measurement result{.name = workload.name, .description = workload.description};
  result.first_call_us = time_calls(workload, settings.warm_up_seconds).front().total_us;

  const sdk::Stopwatch phase;
  const std::vector<ocrc_statistics> calls = time_calls(workload, settings.seconds);
  result.calls = calls.size();
  result.calls_per_second = static_cast<double>(calls.size()) / phase.seconds();
  result.peak_gpu_bytes = engine.info().peak_gpu_bytes;
  result.median_us = percentile_of(calls, &ocrc_statistics::total_us, 0.5);
  result.p99_us = percentile_of(calls, &ocrc_statistics::total_us, 0.99);
  result.median_submits =
      static_cast<uint32_t>(percentile_of(calls, &ocrc_statistics::submits, 0.5));
  for (const ocrc_statistics& call : calls) result.fp32_retries += call.retried_in_fp32 != 0;
  for (const auto& [name, field] : kStages) {
    const double median = percentile_of(calls, field, 0.5);
    if (median > 0) result.stages.push_back({name, median});
  }

  const double replays = std::clamp(static_cast<double>(calls.size()) / 4, 1.0, kMaxReplays);
  result.programs = replay_programs(engine, workload, static_cast<uint32_t>(replays), settings);
  return result;
}

void measure_in_flight(const Engine& engine, const Workload& workload,
                       const BenchmarkSettings& settings, Measurement& result) {
  calls_per_second(workload, settings.warm_up_seconds, settings.in_flight);
  result.calls_per_second = calls_per_second(workload, settings.seconds, settings.in_flight);
  if (result.programs.size() != 1 || workload.items == 0) return;
  ProgramTime& program = result.programs.front();
  if (program.last_pass_only) return;
  program.in_flight_us = replay_in_flight(
      engine, program.name, [&] { workload.call(0); }, settings.in_flight, settings.warm_up_seconds,
      settings.seconds);
}

uint64_t peak_host_bytes() {
#ifdef _WIN32
  PROCESS_MEMORY_COUNTERS counters{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof(counters));
  return counters.PeakWorkingSetSize;
#else
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<uint64_t>(usage.ru_maxrss) * 1024;
#endif
}

}  // namespace

double percentile(std::vector<double> values, double fraction) {
  const auto rank = static_cast<size_t>(std::ceil(fraction * static_cast<double>(values.size())));
  std::ranges::sort(values);
  return values.at(std::max<size_t>(rank, 1) - 1);
}

Benchmark run_benchmark(const Engine& engine, const StartUp& start_up,
                        const std::vector<Workload>& workloads, const BenchmarkSettings& settings) {
  Benchmark benchmark{.start_up = start_up, .settings = settings};
  for (const Workload& workload : workloads) {
    benchmark.measurements.push_back(measure_latency(engine, workload, settings));
  }
  // Last, since each call in flight takes GPU memory of its own, and keeps it.
  for (size_t i = 0; settings.in_flight > 1 && i < workloads.size(); ++i) {
    measure_in_flight(engine, workloads[i], settings, benchmark.measurements[i]);
  }
  benchmark.engine = engine.info();
  benchmark.variants = sdk::variants_of(engine);
  benchmark.peak_host_bytes = peak_host_bytes();
  return benchmark;
}

}  // namespace ocrc::tools
