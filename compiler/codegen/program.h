// Lowers an optimised graph to the kernels and the memory of one program for one target.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/codegen/schedule.h"
#include "compiler/codegen/storage.h"
#include "compiler/targets/target.h"

namespace ocrc::compiler {

// What one fusion computes, and where it leaves that.
struct Work {
  std::vector<const Node*> nodes;
  TensorId result = kNoTensor;  // none unless it is stored
  Placement placement{};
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
  std::vector<Work> work{};  // by Kernel::fusion
};

using TextObserver =
    std::function<void(const std::string& pass, const std::function<std::string()>& text)>;

// `graph` must outlive the result.
Program lower(const Graph& graph, const Target& target, const TextObserver& after_each = {});
std::vector<std::string> lowering_pass_names();

}  // namespace ocrc::compiler
