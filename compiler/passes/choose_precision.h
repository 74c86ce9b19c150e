// Decides what may be FP16, from ranges and errors that the interpreter measures on probe inputs.
#pragma once

#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/reference/probes.h"

namespace ocrc::compiler {

struct WidthChoice {
  fb::Width width = fb::Width::NotChosen;
  float peak = 0;
  // What would be too far off with FP16's subnormals flushed: the tensor, and the weights and the
  // products of the convolution that makes it.
  bool values_need_subnormals = false;
  bool weights_need_subnormals = false;
  bool products_need_subnormals = false;
};

bool weights_suit_half(const std::vector<float>& weights);

// Marks each tensor that keeps 8x headroom as half, and each convolution whose sums are accurate
// enough in FP16. A graph that never passes through here is FP32 throughout. Returns the
// reasons, by TensorId.
std::vector<WidthChoice> choose_precision(Graph& graph, const std::vector<Probe>& probes);

// After choose_precision, for a driver that may flush subnormals: widens what needs them.
void avoid_subnormals(Graph& graph, const std::vector<WidthChoice>& choices);

}  // namespace ocrc::compiler
