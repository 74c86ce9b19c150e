#include "tools/benchmark/report.h"

#include <span>

#include "sdk/engine/device.h"
#include "sdk/support/json.h"
#include "sdk/support/messages.h"

namespace ocrc::tools {
namespace {

double milliseconds(double microseconds) { return sdk::rounded(microseconds / 1e3, 4); }

double per_second(double amount, const ocrc_step_profile& step) {
  return step.gpu_us > 0 ? amount / step.gpu_us * 1e6 : 0;
}

std::string step_table(const ProgramTime& program) {
  double sum_us = 0;
  for (const ocrc_step_profile& step : program.steps) sum_us += step.gpu_us;
  std::string text = std::format("    {:>5} {:>10} {:>5} {:>9} {:>8} {:>7}  step\n", "level", "us",
                                 "%", "GFLOP/s", "GB/s", "groups");
  for (const ocrc_step_profile& step : program.steps) {
    text += std::format("    {:5} {:10.1f} {:5.1f} {:9.1f} {:8.1f} {:7}  {} [{}]\n", step.level,
                        step.gpu_us, sum_us > 0 ? 100 * step.gpu_us / sum_us : 0,
                        per_second(step.flops, step) / 1e9, per_second(step.bytes, step) / 1e9,
                        step.workgroups, step.label, step.pipeline);
  }
  return text;
}

std::string describe(const Measurement& result, uint32_t in_flight, std::string_view kind) {
  std::string text = std::format("\n{}: {}\n", result.name, result.description);
  text += std::format("  host to host  median {:.3f} ms, p99 {:.3f} ms, over {} calls\n",
                      milliseconds(result.median_us), milliseconds(result.p99_us), result.calls);
  if (!result.stages.empty()) {
    text += "  stages       ";
    for (const Stage& stage : result.stages) {
      text += std::format(" {} {:.3f} ms,", stage.name, milliseconds(stage.median_us));
    }
    text += std::format(" submits {}\n", result.median_submits);
  }
  if (result.fp32_retries > 0) {
    text += std::format("  FP16 overflowed in {} calls, which ran again in FP32\n",
                        result.fp32_retries);
  }
  text += std::format("  throughput    {:.1f} a second, with {} in flight\n",
                      result.calls_per_second, in_flight);
  text += std::format("  {} memory    {:.1f} MiB, with 1 in flight\n", kind,
                      sdk::mebibytes(result.peak_gpu_bytes));
  for (const ProgramTime& program : result.programs) {
    text += std::format("  on the {}    {} {:.3f} ms: {} steps, a batch of {}{}{}\n", kind,
                        program.name, milliseconds(program.whole.gpu_us), program.whole.step_count,
                        program.whole.items, program.last_pass_only ? " (the last pass only)" : "",
                        program.host_clock ? ", by the host's clock" : "");
    if (program.in_flight_us > 0) {
      text += std::format("                {:.3f} ms each, with {} in flight\n",
                          milliseconds(program.in_flight_us), in_flight);
    }
    if (!program.steps.empty()) text += step_table(program);
  }
  return text;
}

sdk::Json as_json(const ocrc_step_profile& step) {
  return {{"label", step.label},
          {"pipeline", step.pipeline},
          {"tuning_key", step.tuning_key},
          {"tile", step.tile},
          {"level", step.level},
          {"workgroups", step.workgroups},
          {"gpu_us", sdk::rounded(step.gpu_us, 3)},
          {"flops", step.flops},
          {"bytes", step.bytes},
          {"flops_per_second", sdk::rounded(per_second(step.flops, step), 0)},
          {"bytes_per_second", sdk::rounded(per_second(step.bytes, step), 0)}};
}

sdk::Json as_json(const Measurement& result) {
  sdk::Json stages = sdk::Json::object();
  for (const Stage& stage : result.stages) stages[stage.name] = milliseconds(stage.median_us);
  sdk::Json programs = sdk::Json::object();
  for (const ProgramTime& program : result.programs) {
    sdk::Json entry = {{"gpu_ms", milliseconds(program.whole.gpu_us)},
                       {"items", program.whole.items},
                       {"cells", program.whole.cells},
                       {"step_count", program.whole.step_count},
                       {"last_pass_only", program.last_pass_only},
                       {"host_clock", program.host_clock}};
    if (program.in_flight_us > 0) entry["in_flight_ms"] = milliseconds(program.in_flight_us);
    for (const ocrc_step_profile& step : program.steps) entry["steps"].push_back(as_json(step));
    programs[program.name] = std::move(entry);
  }
  return {{"description", result.description},
          {"calls", result.calls},
          {"median_ms", milliseconds(result.median_us)},
          {"p99_ms", milliseconds(result.p99_us)},
          {"per_second", sdk::rounded(result.calls_per_second, 3)},
          {"stages_ms", stages},
          {"submits", result.median_submits},
          {"fp32_retries", result.fp32_retries},
          {"peak_gpu_bytes", result.peak_gpu_bytes},
          {"programs", programs}};
}

// Own-vendor variants are tried first, so one that failed may stand after the chosen one.
std::vector<ocrc_variant_info> passed_over(const Benchmark& benchmark) {
  std::vector<ocrc_variant_info> variants;
  for (size_t i = 0; i < benchmark.variants.size(); ++i) {
    const ocrc_variant_state state = benchmark.variants[i].state;
    if (i < benchmark.engine.variant_index || state == OCRC_VARIANT_REFUSED ||
        state == OCRC_VARIANT_WRONG)
      variants.push_back(benchmark.variants[i]);
  }
  return variants;
}

}  // namespace

std::string text_report(const Benchmark& benchmark) {
  const ocrc_device_info& device = *benchmark.engine.device;
  const std::string_view kind = device.type == OCRC_DEVICE_CPU ? "CPU" : "GPU";
  std::string text = std::format(
      "device    {} ({} {})\nvariant   {}\n"
      "start-up  Vulkan {:.1f} ms, engine {:.1f} ms, first call {:.1f} ms\n"
      "memory    at most {:.1f} MiB on the host and {:.1f} MiB on the {}\n",
      device.name, device.driver_name, device.driver_version, benchmark.engine.variant,
      milliseconds(benchmark.start_up.vulkan_us), milliseconds(benchmark.start_up.load_us),
      milliseconds(benchmark.measurements.front().first_call_us),
      sdk::mebibytes(benchmark.peak_host_bytes), sdk::mebibytes(benchmark.engine.peak_gpu_bytes),
      kind);
  for (const ocrc_variant_info& variant : passed_over(benchmark)) {
    text += std::format("not used  {}: {}\n", variant.name, variant.reason);
  }
  for (const Measurement& result : benchmark.measurements) {
    text += describe(result, benchmark.settings.in_flight, kind);
  }
  return text;
}

std::string json_report(const Benchmark& benchmark) {
  const ocrc_device_info& device = *benchmark.engine.device;
  sdk::Json workloads = sdk::Json::object();
  for (const Measurement& result : benchmark.measurements) workloads[result.name] = as_json(result);
  sdk::Json reasons = sdk::Json::object();
  for (const auto& variant : passed_over(benchmark)) reasons[variant.name] = variant.reason;
  return sdk::to_text(
      {{"device", device.name},
       {"driver", sdk::driver_of(device)},
       {"variant", benchmark.engine.variant},
       {"passed_over", reasons},
       {"in_flight", benchmark.settings.in_flight},
       {"start_up_ms",
        {{"vulkan", milliseconds(benchmark.start_up.vulkan_us)},
         {"engine", milliseconds(benchmark.start_up.load_us)},
         {"first_call", milliseconds(benchmark.measurements.front().first_call_us)}}},
       {"peak_host_bytes", benchmark.peak_host_bytes},
       {"peak_gpu_bytes", benchmark.engine.peak_gpu_bytes},
       {"workloads", workloads}},
      2);
}

std::string chrome_trace(const Benchmark& benchmark) {
  sdk::Json events = sdk::Json::array();
  const auto add = [&](const std::string& name, double start_us, double duration_us,
                       sdk::Json details) {
    events.push_back({{"name", name},
                      {"ph", "X"},
                      {"pid", 1},
                      {"tid", 1},
                      {"ts", start_us},
                      {"dur", duration_us},
                      {"args", std::move(details)}});
  };
  double now_us = 0;
  for (const Measurement& result : benchmark.measurements) {
    for (const ProgramTime& program : result.programs) {
      const double start_us = now_us;
      for (const ocrc_step_profile& step : program.steps) {
        // In eighths, sums are exact, and a viewer sees the steps nest inside their program.
        const double duration_us = std::round(step.gpu_us * 8) / 8;
        add(step.label, now_us, duration_us, as_json(step));
        now_us += duration_us;
      }
      add(result.name + ": " + program.name, start_us, now_us - start_us,
          {{"normal_run_us", program.whole.gpu_us}});
    }
  }
  return sdk::to_text({{"traceEvents", events}});
}

}  // namespace ocrc::tools
