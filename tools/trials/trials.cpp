#include "tools/trials/trials.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "sdk/engine/device.h"
#include "sdk/support/json.h"
#include "sdk/support/stopwatch.h"
#include "sdk/support/text.h"
#include "tools/benchmark/measure.h"
#include "tools/common/plan_file.h"
#include "tools/trials/bundle.h"
#include "tools/trials/outputs.h"

namespace ocrc::tools {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPasses = 7;
constexpr double kWarmUpSeconds = 0.05;  // the GPU has been idle while the driver compiled
constexpr double kReplayUs = 5000;
constexpr double kMostRepeats = 32;

// NVIDIA's own cache makes compilers wait for one another, and would fill with losing tiles.
void disable_driver_disk_cache() {
#ifdef _WIN32
  _putenv_s("__GL_SHADER_DISK_CACHE", "0");
#else
  setenv("__GL_SHADER_DISK_CACHE", "0", 1);
#endif
}

// A plan on the GPU, with the workloads that it is timed on.
class Contestant {
 public:
  Contestant(const sdk::Device& gpu, const fs::path& plan, const Round& round) : round_(round) {
    // Without poison, an output that a kernel skips could hold the last trial's right answer.
    const ocrc_engine_options options{.device = OCRC_DEVICE(gpu.info().index),
                                      .devices = gpu.devices(),
                                      .max_in_flight = 1,
                                      .flags = OCRC_POISON_MEMORY};
    engine_ = Engine::from_file(plan.string(), options);
    if (engine().info().reads_text != 0) {
      workloads_ = {det_workload(engine()), rec_workload(engine())};
    } else {
      workloads_ = {network_workload(engine(), round.shapes)};
    }
  }

  const Engine& engine() const { return engine_; }
  size_t workload_count() const { return workloads_.size(); }
  const std::string& program(size_t workload) const { return workloads_[workload].programs[0]; }

  void run(size_t workload) const { workloads_[workload].call(0); }

  // These two follow run().
  std::vector<Output> outputs(size_t workload) const {
    const auto found = round_.feature_bytes.find(program(workload));
    return outputs_of(engine(), program(workload),
                      found != round_.feature_bytes.end() ? found->second : 0);
  }
  ProgramTime time(size_t workload, uint32_t repeats) const {
    return replay(engine(), program(workload), repeats, round_.host_clock);
  }

 private:
  const Round& round_;
  Engine engine_;
  std::vector<Workload> workloads_;
};

class Referee {
 public:
  Referee(const sdk::Device& gpu, const Bundle& bundle, const Round& round)
      : untuned_(gpu, bundle.untuned_plan(), round) {
    for (size_t workload = 0; workload < untuned_.workload_count(); ++workload) {
      untuned_.run(workload);
      expected_.push_back(untuned_.outputs(workload));
    }
  }

  TrialResult judge(const Contestant& trial) const {
    TrialResult result;
    for (size_t workload = 0; workload < expected_.size(); ++workload) {
      result.difference = std::max(result.difference, compare(trial, workload));
      untuned_.run(workload);
      race(trial, workload, result);
    }
    return result;
  }

  void check_outputs(const Contestant& other) const {
    for (size_t workload = 0; workload < expected_.size(); ++workload) compare(other, workload);
  }

 private:
  double compare(const Contestant& trial, size_t workload) const {
    trial.run(workload);
    const std::vector<Output> outputs = trial.outputs(workload);
    const double allowed = allowed_difference(untuned_.engine());
    double worst = 0;
    for (size_t i = 0; i < outputs.size(); ++i) {
      worst = std::max(worst, difference(outputs[i], expected_[workload].at(i)));
      if (worst <= allowed) continue;
      sdk::fail("\"{}\" of {} differs from the untuned plan's by {:.2g}; rounding explains {}",
                outputs[i].name, trial.program(workload), worst, allowed);
    }
    return worst;
  }

  void race(const Contestant& trial, size_t workload, TrialResult& result) const {
    double whole_us = 0;
    for (const sdk::Stopwatch warming; warming.seconds() < kWarmUpSeconds;) {
      whole_us = untuned_.time(workload, 1).whole.gpu_us;
    }
    const auto repeats = static_cast<uint32_t>(std::clamp(kReplayUs / whole_us, 1.0, kMostRepeats));
    for (size_t turn = 0; turn < 2 * kPasses; ++turn) {
      // Each goes first in every other pass.
      const bool is_trial = turn % 4 == 1 || turn % 4 == 2;
      const auto add = [&](Timing& timing, double us) {
        std::vector<double>& passes = is_trial ? timing.trial_us : timing.untuned_us;
        passes.resize(kPasses);
        passes[turn / 2] = sdk::rounded(passes[turn / 2] + us, 3);
      };
      const ProgramTime time = (is_trial ? trial : untuned_).time(workload, repeats);
      add(result.whole, time.whole.gpu_us);
      for (const ocrc_step_profile& step : time.steps) {
        if (*step.tuning_key != '\0') add(result.kernels[step.tuning_key], step.gpu_us);
      }
    }
  }

  Contestant untuned_;
  std::vector<std::vector<Output>> expected_;  // for each workload
};

// The runtime quotes the name of a pipeline that the driver refuses.
std::string key_named_in(const std::string& message, const fs::path& plan) {
  const PlanFile file(plan);
  const fb::Variant& variant = *file.plan().variants()->Get(0);
  for (const fb::Program* program : *variant.programs()) {
    for (const fb::Step* step : *program->steps()) {
      const std::string name = variant.pipelines()->Get(step->pipeline())->name()->str();
      if (message.find('"' + name + '"') == std::string::npos) continue;
      return flatbuffers::GetString(step->tuning_key());
    }
  }
  return "";
}

TrialResult failed(const std::runtime_error& error, const fs::path& plan) {
  // Lines before the last give advice for a user's plan.
  std::string reason = sdk::split(error.what(), '\n').back();
  reason.erase(0, reason.find_first_not_of(' '));
  return {.failure = reason, .suspect = key_named_in(reason, plan)};
}

// A failed trial's tiles are to blame only if the untuned plan passes in its place, as it would not
// on a device that has no room for two plans.
void start_afresh(std::optional<Referee>& referee, const sdk::Device& gpu, const Bundle& bundle,
                  const Round& round) {
  try {
    referee.emplace(gpu, bundle, round)
        .check_outputs(Contestant(gpu, bundle.untuned_plan(), round));
  } catch (const std::runtime_error& error) {
    sdk::fail("no trial can be judged, because the untuned plan fails as one too: {}",
              error.what());
  }
}

std::string summary(const TrialResult& result) {
  if (!result.failure.empty()) return "failed: " + result.failure;
  return std::format("{:.3f} ms; untuned {:.3f} ms", percentile(result.whole.trial_us, 0.5) / 1e3,
                     percentile(result.whole.untuned_us, 0.5) / 1e3);
}

}  // namespace

void trials_command(const TrialsArguments& arguments) {
  const Bundle bundle(arguments.bundle);
  const std::optional<Round> round = bundle.round();
  if (!round) {
    sdk::fail("{} is missing.\n  Give a folder that `ocrc tune` wrote.",
              bundle.round_file().string());
  }
  disable_driver_disk_cache();
  const auto gpu = sdk::Device::for_vulkan(arguments.device);
  Times times{round->id, gpu.info().name, sdk::driver_of(gpu.info())};
  if (const auto earlier = bundle.times(); earlier && earlier->round_id == times.round_id &&
                                           earlier->device == times.device &&
                                           earlier->driver == times.driver) {
    times = *earlier;
  }

  std::optional<Referee> referee;
  bool has_failed = false;
  for (size_t i = times.trials.size(); i < round->trials.size(); ++i) {
    const fs::path plan = bundle.trial_plan(i);
    const PlanFile copied_whole(plan);  // a bad copy is no fault of its tiles
    if (!referee) referee.emplace(gpu, bundle, *round);
    Times if_it_crashes = times;
    if_it_crashes.trials.push_back({.failure = "the process ended while it ran"});
    bundle.write(if_it_crashes);
    try {
      times.trials.push_back(referee->judge(Contestant(gpu, plan, *round)));
    } catch (const std::runtime_error& error) {
      bundle.write(times);
      if (!std::exchange(has_failed, true) || sdk::ends_engines(error)) {
        start_afresh(referee, gpu, bundle, *round);
      }
      times.trials.push_back(failed(error, plan));
    }
    bundle.write(times);
    sdk::progress("  trial {} of {}: {}", i + 1, round->trials.size(),
                  summary(times.trials.back()));
  }
}

}  // namespace ocrc::tools
