#include "tools/benchmark/bench.h"

#include "sdk/support/files.h"
#include "sdk/support/stopwatch.h"
#include "tools/benchmark/report.h"
#include "tools/benchmark/workloads.h"

namespace ocrc::tools {
namespace {

std::vector<Workload> workloads_for(const Engine& engine, const std::vector<ocrc_image>& pictures,
                                    const BenchOptions& arguments) {
  if (engine.info().reads_text == 0) {
    if (!pictures.empty() || arguments.networks) {
      sdk::fail(
          "{} holds a single network, which takes no pictures and no --networks.\n"
          "  Give --shape, if its input has open sizes.",
          arguments.plan);
    }
    return {network_workload(engine, arguments.shapes)};
  }
  if (!arguments.shapes.empty()) {
    sdk::fail("{} is an OCR set, which takes pictures of any size.\n  Leave out --shape.",
              arguments.plan);
  }
  std::vector<Workload> workloads;
  if (!pictures.empty()) workloads.push_back(page_workload(engine, pictures, arguments.frames));
  if (arguments.networks || pictures.empty()) {
    workloads.push_back(det_workload(engine));
    workloads.push_back(rec_workload(engine));
  }
  return workloads;
}

}  // namespace

void bench(const BenchOptions& arguments, sdk::SessionOptions options,
           const std::vector<ocrc_image>& pictures) {
  if (arguments.settings.profile) {
    sdk::Paths inputs = arguments.pictures;
    inputs.push_back(options.plan);
    sdk::check_outputs({arguments.trace}, inputs);
  }
  options.max_in_flight = arguments.settings.in_flight;
  options.cpu_threads = arguments.cpu_threads;
  const sdk::Stopwatch starting;
  const sdk::Session session(options);
  const StartUp start_up{.vulkan_us = session.vulkan_start_us(),
                         .load_us = starting.microseconds() - session.vulkan_start_us()};

  const Benchmark benchmark =
      run_benchmark(session.engine(), start_up,
                    workloads_for(session.engine(), pictures, arguments), arguments.settings);
  sdk::print(arguments.json ? json_report(benchmark) : text_report(benchmark));
  if (arguments.settings.profile) {
    sdk::write_file(arguments.trace, chrome_trace(benchmark));
    sdk::note("wrote {}; open it in Perfetto or chrome://tracing.", arguments.trace.string());
  }
}

}  // namespace ocrc::tools
