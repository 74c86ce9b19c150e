// The kernels and the memory of one program for one target, as any back end leaves them.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "compiler/schedule/cpu_step.h"
#include "compiler/schedule/schedule.h"
#include "compiler/schedule/storage.h"
#include "compiler/targets/target.h"

namespace ocrc::compiler {

// What one fusion computes, and where it leaves that.
struct Work {
  std::vector<const Node*> nodes;
  TensorId result = kNoTensor;  // none unless it is stored
  Placement placement{};
  int section = 0;  // of the graph
};

// As in plan.fbs.
struct Loop {
  int first_step = 0;
  int end_step = 0;
  int passes = 0;
  int goes_on = 0;  // a buffer
};

struct Program {
  const Graph* graph = nullptr;
  std::vector<Port> ports;
  std::vector<Kernel> kernels;
  std::vector<int64_t> buffer_bytes;  // per cell
  Arena arena;
  int64_t max_cells = 0;
  // The last tensor of many values that is still in the arena after a run, for the self-test.
  TensorId features = kNoTensor;
  int features_buffer = -1;
  std::vector<Work> work{};          // by Kernel::fusion
  std::vector<CpuStep> cpu_steps{};  // likewise, for the CPU
  std::vector<Loop> loops{};
};

using TextObserver =
    std::function<void(const std::string& pass, const std::function<std::string()>& text)>;

// Shows an observer a pass's results, one a line.
struct Listing {
  const Graph& graph;
  const Target& target;
  const TextObserver& observer;

  template <typename Items, typename Line>
  void operator()(const std::string& pass, const Items& items, const Line& line) const {
    if (!observer) return;
    observer(pass, [&] {
      std::string text = formatted("program {} for {}\n", graph.name, target.name);
      for (const auto& item : items) text += "  " + line(item) + "\n";
      return text;
    });
  }
};

// Given its kernels in their levels, and their work: places the buffers, and finds its limits.
// `windows` are buffers that lie outside the arena.
void lay_out_memory(Program& program, Storage& storage, const std::set<int>& windows,
                    const Listing& report);

}  // namespace ocrc::compiler
