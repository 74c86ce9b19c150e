#include <algorithm>
#include <optional>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

// Where `inner`'s first tap lies in `outer`'s window, if all of it is inside.
std::optional<Pair> offset_within(const Window& inner, const Window& outer) {
  if (inner.stride != outer.stride || inner.dilation != Pair{1, 1} ||
      outer.dilation != Pair{1, 1}) {
    return std::nullopt;
  }
  const Pair offset{outer.pad[0] - inner.pad[0], outer.pad[1] - inner.pad[1]};
  for (const Axis axis : {kRow, kColumn}) {
    if (offset[axis] < 0 || offset[axis] + inner.size[axis] > outer.size[axis]) return std::nullopt;
  }
  return offset;
}

void add_into(Conv& outer, const Conv& inner, Pair offset) {
  const size_t tap_weights = inner.weights.size() / inner.window.taps();
  for (int tap = 0; tap < inner.window.taps(); ++tap) {
    const size_t to = (tap / inner.window.size[1] + offset[0]) * outer.window.size[1] +
                      tap % inner.window.size[1] + offset[1];
    for (size_t i = 0; i < tap_weights; ++i) {
      outer.weights[to * tap_weights + i] += inner.weights[tap * tap_weights + i];
    }
  }
  std::ranges::transform(outer.bias, inner.bias, outer.bias.begin(), std::plus{});
}

}  // namespace

void merge_parallel_convs(Graph& graph) {
  for (Node& sum : graph.nodes) {
    const Expression* expression = sum.expression();
    if (expression == nullptr || expression->result().function != Function::kAdd ||
        sum.inputs.size() != 2) {
      continue;
    }
    Node* outer = &graph.producer(sum.inputs[0]);
    Node* inner = &graph.producer(sum.inputs[1]);
    const auto mergeable = [&](const Node* node) {
      const Tensor& result = graph.tensors[sum.output];
      return node->as<Conv>() != nullptr && graph.sole_reader(node->output) != nullptr &&
             graph.tensors[node->output].same_pixels(result) &&
             graph.tensors[node->output].channels == result.channels;
    };
    if (!mergeable(outer) || !mergeable(inner) || outer->inputs != inner->inputs) continue;
    if (outer->as<Conv>()->window.taps() < inner->as<Conv>()->window.taps()) {
      std::swap(outer, inner);
    }
    const auto offset = offset_within(inner->as<Conv>()->window, outer->as<Conv>()->window);
    if (!offset) continue;
    add_into(*outer->as<Conv>(), *inner->as<Conv>(), *offset);
    graph.redirect(sum.output, outer->output);
    sum.inputs.clear();
  }
}

}  // namespace ocrc::compiler
