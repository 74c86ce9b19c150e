// How a graph's tensors take rounding: which may not be rounded, and which may then jump.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/graph.h"

namespace ocrc::compiler {

bool are_whole(const std::vector<float>& values);

// By TensorId: indices, what is compared, integer outputs, and all that they are computed from,
// back to a layer with weights. Also all of a loop, where errors would add up from pass to pass.
std::vector<bool> exact_tensors(const Graph& graph);

// What a small error in earlier tensors can do to one.
enum class Response : uint8_t {
  kNone,  // it comes from integers alone
  kSmall,
  kSteps,   // values were rounded on the way, and some may land a step apart
  kChoice,  // another element may have been chosen, so anything
};

// By TensorId.
std::vector<Response> responses_of(const Graph& graph);

}  // namespace ocrc::compiler
