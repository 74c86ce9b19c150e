#include "tools/benchmark/replay.h"

#include <algorithm>
#include <future>

#include "runtime/internals.h"
#include "sdk/engine/handles.h"
#include "sdk/support/stopwatch.h"
#include "tools/common/internals.h"

namespace ocrc::tools {
namespace {

class HostTimer {
 public:
  HostTimer(runtime::VulkanContext& context, const runtime::Program& program)
      : context_(context), program_(program), stream_(context.stream()) {
    empty_us_ = std::min({empty_submit_us(), empty_submit_us(), empty_submit_us()});
  }

  // Of steps [first, end), repeated until the cost of a submit, and its jitter, are small beside
  // them.
  double mean_us(uint32_t first, uint32_t end) {
    constexpr double kLeastSubmits = 10;
    constexpr uint32_t kMostDispatches = 4096;
    for (uint32_t repeats = 1;; repeats *= 4) {
      const double us = replay_us(first, end, repeats);
      if (us > kLeastSubmits * empty_us_ || repeats * (end - first) >= kMostDispatches) {
        return std::max(us, 0.0) / repeats;
      }
    }
  }

 private:
  double empty_submit_us() {
    const double before = stream_.waited_us();
    check(stream_.execute_once([](VkCommandBuffer) { return OCRC_OK; }));
    return stream_.waited_us() - before;
  }

  // Less the cost of its submits.
  double replay_us(uint32_t first, uint32_t end, uint32_t repeats) {
    const auto net_us = [&] { return stream_.waited_us() - stream_.submits() * empty_us_; };
    const double before = net_us();
    check(context_.with_recording(program_, [&](const runtime::Recording& recording) {
      return recording.replay(stream_, first, end, repeats);
    }));
    return net_us() - before;
  }

  runtime::VulkanContext& context_;
  const runtime::Program& program_;
  runtime::Stream& stream_;
  double empty_us_ = 0;
};

void replay_by_host_clock(runtime::VulkanContext& context, const runtime::Program& program,
                          ProgramTime& time) {
  const runtime::BatchSize batch = context.ports(program).batch();
  const auto& steps = *program.spec->steps();
  HostTimer timer(context, program);
  time.whole = {batch.items, static_cast<uint32_t>(batch.cells()), steps.size(),
                timer.mean_us(0, steps.size())};
  for (uint32_t i = 0; i < steps.size(); ++i) {
    time.steps.push_back(runtime::describe_step(program, *steps[i], batch));
    time.steps.back().gpu_us = timer.mean_us(i, i + 1);
  }
}

// Calls `work` with `count` contexts held in `calls`, each of which `load` has just used.
void with_loaded_contexts(const Engine& engine, const std::function<void()>& load, uint32_t count,
                          std::vector<const runtime::Call*>& calls,
                          const std::function<void()>& work) {
  if (calls.size() == count) {
    work();
    return;
  }
  load();
  with_internals(engine, [&](const runtime::Call& call) {
    calls.push_back(&call);
    with_loaded_contexts(engine, load, count, calls, work);
  });
}

double mean_run_us(const std::vector<const runtime::Call*>& calls, const std::string& program,
                   double seconds) {
  const sdk::Stopwatch phase;
  const auto repeat = [&](const runtime::Call* call) {
    const runtime::Program& found = program_named(*call, program);
    double runs = 0;
    do {
      check(call->context.run(found));
      ++runs;
    } while (phase.seconds() < seconds);
    return runs;
  };
  std::vector<std::future<double>> threads;
  for (const auto* call : calls) threads.push_back(std::async(std::launch::async, repeat, call));
  double runs = 0;
  for (std::future<double>& thread : threads) runs += thread.get();
  return phase.microseconds() / runs;
}

}  // namespace

ProgramTime replay(const Engine& engine, const std::string& program, uint32_t repeats,
                   bool host_clock) {
  ProgramTime time{.name = program};
  with_internals(engine, [&](const runtime::Call& call) {
    if (engine.info().device->type == OCRC_DEVICE_CPU) return;  // it has only the one clock
    auto& context = static_cast<runtime::VulkanContext&>(call.context);
    time.host_clock =
        host_clock || runtime::require_gpu_clock(context.stream().device()) != OCRC_OK;
    if (time.host_clock) replay_by_host_clock(context, program_named(call, program), time);
  });
  if (time.host_clock) return time;
  const auto result = sdk::make<Result>(ocrc_profile, engine.get(), program.c_str(), repeats);
  time.whole = *ocrc_result_profile(result.get());
  for (uint32_t i = 0; i < time.whole.step_count; ++i) {
    time.steps.push_back(*ocrc_result_step(result.get(), i));
  }
  return time;
}

double replay_in_flight(const Engine& engine, const std::string& program,
                        const std::function<void()>& load, uint32_t threads, double warm_up_seconds,
                        double seconds) {
  std::vector<const runtime::Call*> calls;
  double us = 0;
  with_loaded_contexts(engine, load, threads, calls, [&] {
    mean_run_us(calls, program, warm_up_seconds);
    us = mean_run_us(calls, program, seconds);
  });
  return us;
}

}  // namespace ocrc::tools
