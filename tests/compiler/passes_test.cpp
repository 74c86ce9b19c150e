// Each rewrite must happen where it should, and keep the interpreter's result.
#include "compiler/passes/passes.h"

#include <catch2/catch_test_macros.hpp>
#include <numbers>

#include "compiler/ir/print.h"
#include "compiler/passes/choose_precision.h"
#include "compiler/reference/interpreter.h"
#include "tests/compiler/test_graph.h"

namespace ocrc::test {
namespace {

using enum Function;
using Kinds = std::vector<std::string>;

// What is left between the input and the outputs.
Kinds optimised(const Graph& original) {
  Graph graph = original;
  optimise(graph);
  const Probe probe = range_probes(original, {})[0];
  const auto expected = interpret(original, probe).ports;
  const auto actual = interpret(graph, probe).ports;
  for (size_t i = 0; i < expected.size(); ++i) CHECK(relative_error(actual[i], expected[i]) < 1e-5);
  Kinds kinds;
  for (const Node& node : graph.nodes) {
    if (node.as<Input>() != nullptr || node.output == kNoTensor) continue;
    kinds.push_back(node.expression() != nullptr
                        ? std::string(name_of(node.expression()->result().function))
                        : kind_of(node));
  }
  return kinds;
}

}  // namespace

TEST_CASE("activations are found however they are spelt") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {3}, 5);
  const auto one_plus_erf = [&](float divisor) {
    return g.with(kAdd, g.apply(kErf, g.with(kDiv, x, {divisor})), {1});
  };
  const auto clamp = [&](TensorId from, float top) { return g.with(kMin, g.relu(from), {top}); };
  const float root = std::numbers::sqrt2_v<float>;
  CHECK(optimised(g.with_outputs({
            g.with(kMul, g.combine(kMul, x, one_plus_erf(root)), {0.5F}),
            g.combine(kMul, one_plus_erf(root), g.with(kMul, x, {0.5F})),
            g.combine(kMul, g.apply(kSigmoid, x), x),
            g.with(kDiv, g.combine(kMul, x, clamp(g.with(kAdd, x, {3}), 6)), {6}),
            g.combine(kMul, clamp(g.with(kAdd, g.with(kMul, x, {1 / 6.0F}), {0.5F}), 1), x),
            // Near misses: the other hard-sigmoid slope, and an erf of another scale.
            g.combine(kMul, clamp(g.with(kAdd, g.with(kMul, x, {0.2F}), {0.5F}), 1), x),
            g.with(kMul, g.combine(kMul, x, one_plus_erf(1.5F)), {0.5F}),
        })) == Kinds{"gelu", "gelu", "silu", "hard_swish", "hard_swish", "mul", "mul"});
}

TEST_CASE("affine steps fold into the convolution before or after, but not through padding") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {3}, 5);
  const auto affine = [&](TensorId from) {
    return g.with(kSub, g.with(kMul, from, g.random(5)), g.random(5));
  };
  CHECK(optimised(g.with_outputs({affine(g.depthwise(x, same({3, 3}))), g.conv(affine(x), 4),
                                  g.conv(affine(x), 4, same({3, 3}))})) ==
        Kinds{"depthwise3x3", "conv1x1", "sub", "conv3x3"});
}

TEST_CASE("a convolution with another reader keeps its weights") {
  TestGraph g;
  const TensorId y = g.conv(g.input(ragged(1), {3}, 5), 4);
  CHECK(optimised(g.with_outputs({y, g.with(kMul, y, {3})})) == Kinds{"conv1x1", "mul"});
}

TEST_CASE("LayerNorm is raised") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {1}, 15);
  const auto mean = [&](TensorId from) {
    return g.add(AcrossChannels{}, {from}, g.tensor(x).with_channels(1));
  };
  const TensorId centred = g.combine(kSub, x, mean(x));
  const TensorId deviation =
      g.apply(kSqrt, g.with(kAdd, mean(g.combine(kMul, centred, centred)), {0.01F}));
  CHECK(optimised(g.with_outputs({g.combine(kDiv, centred, deviation)})) == Kinds{"layer_norm"});
}

TEST_CASE("parallel convolutions merge only where one window holds the other") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {6}, 3);
  const auto branch = [&](Pair size) { return g.conv(x, 4, same(size)); };
  const TensorId nested =
      g.combine(kAdd, branch({1, 5}), g.combine(kAdd, branch({5, 5}), branch({3, 1})));
  const TensorId first = branch({3, 1});
  CHECK(optimised(g.with_outputs({nested, g.combine(kAdd, first, branch({1, 3}))})) ==
        Kinds{"conv5x5", "conv3x1", "conv1x3", "add"});
}

TEST_CASE("a choice of channels folds into weights") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {3}, 4);
  const auto select = [&](TensorId from) {
    return g.add(Select{{3, -1, 0, 0}}, {from}, g.tensor(x));
  };
  CHECK(optimised(g.with_outputs({select(g.conv(x, 6)), g.conv(select(x), 2, same({3, 3}))})) ==
        Kinds{"conv1x1", "conv3x3"});
}

TEST_CASE("only tensors with 8x headroom, and well above the subnormals, become FP16") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {3}, 4);  // its probes reach 2.5
  const TensorId fits = g.with(kMul, x, {3000});
  const TensorId large = g.with(kMul, x, {3500});
  const TensorId small = g.with(kMul, x, {1e-4F});
  Graph graph = g.with_outputs({fits, large, small});
  choose_precision(graph, range_probes(graph, {}));
  CHECK(graph.tensors[fits].half);
  CHECK_FALSE(graph.tensors[large].half);
  CHECK_FALSE(graph.tensors[small].half);
}

TEST_CASE("short sums may be FP16, and long ones only within channel groups") {
  TestGraph g;
  const TensorId brief = g.conv(g.input(ragged(1), {3}, 8), 600);
  const TensorId lengthy = g.conv(brief, 8);
  Graph graph = g.with_outputs({lengthy});
  choose_precision(graph, range_probes(graph, {}));
  CHECK(graph.producer(brief).as<Conv>()->half_sums == HalfSums::kAll);
  CHECK(graph.producer(lengthy).as<Conv>()->half_sums == HalfSums::kWithinGroups);
}

}  // namespace ocrc::test
