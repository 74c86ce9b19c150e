// Runs the IR on the CPU in FP32, one item at a time: the slow, obvious twin of every kernel.
// It rounds only the operands that choose_operands has narrowed.
#pragma once

#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/reference/array.h"
#include "compiler/reference/probes.h"

namespace ocrc::compiler {

struct Results {
  std::vector<Array> tensors;  // by TensorId
  // Each output port's elements, in the order and units that plan.fbs gives.
  std::vector<std::vector<float>> ports;
};

Results interpret(const Graph& graph, const Probe& probe);
// With every tensor cut toward zero, to one bit less than FP16 has. No sound driver rounds worse,
// so the difference shows how far the network magnifies rounding.
Results interpret_coarsely(const Graph& graph, const Probe& probe);

}  // namespace ocrc::compiler
