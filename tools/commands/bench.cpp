#include "tools/benchmark/report.h"
#include "tools/benchmark/workloads.h"
#include "tools/commands/commands.h"
#include "tools/models/catalogue.h"
#include "tools/pictures/picture.h"
#include "tools/support/files.h"
#include "tools/support/stopwatch.h"

namespace ocrc::tools {
namespace {

std::vector<Workload> workloads_for(ocrc_engine* engine, const std::vector<Picture>& pictures,
                                    const BenchArguments& arguments) {
  if (engine_info(engine).reads_text == 0) {
    if (!pictures.empty() || arguments.networks) {
      fail(
          "{} holds a single network, which takes no pictures and no --networks.\n"
          "  Give --shape, if its input has open sizes.",
          arguments.plan_or_model);
    }
    return {network_workload(engine, arguments.shapes)};
  }
  if (!arguments.shapes.empty() || (pictures.empty() && !arguments.networks)) {
    fail("{} is an OCR set.\n  Give pictures to time, or --networks, and no --shape.",
         arguments.plan_or_model);
  }
  std::vector<Workload> workloads;
  if (!pictures.empty()) {
    std::vector<ocrc_image> pages;
    for (const Picture& picture : pictures) pages.push_back(picture.image());
    workloads.push_back(page_workload(engine, std::move(pages)));
  }
  if (arguments.networks) {
    workloads.push_back(det_workload(engine));
    workloads.push_back(rec_workload(engine));
  }
  return workloads;
}

}  // namespace

void bench_command(const BenchArguments& arguments) {
  const std::vector<Picture> pictures = load_pictures(arguments.pictures);
  SessionOptions options{.device = arguments.device, .max_in_flight = arguments.settings.in_flight};
  if (is_model_name(arguments.plan_or_model)) {
    options.model = arguments.plan_or_model;
  } else {
    options.plan = arguments.plan_or_model;
  }
  const Stopwatch starting;
  const Session session(options);
  const StartUp start_up{.vulkan_us = session.vulkan_start_us(),
                         .load_us = starting.microseconds() - session.vulkan_start_us()};

  const Benchmark benchmark =
      run_benchmark(session.engine(), start_up,
                    workloads_for(session.engine(), pictures, arguments), arguments.settings);
  print(arguments.json ? json_report(benchmark) : text_report(benchmark));
  if (arguments.settings.profile) {
    write_file(arguments.trace, chrome_trace(benchmark));
    note("wrote {}; open it in Perfetto or chrome://tracing.", arguments.trace.string());
  }
}

}  // namespace ocrc::tools
