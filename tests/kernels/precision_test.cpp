#include <catch2/catch_test_macros.hpp>

#include "tests/kernels/gpu_check.h"

namespace ocrc::test {

using enum Function;

TEST_CASE("tensors that would overflow FP16 stay wide", "[precision]") {
  TestGraph g;
  const TensorId x = g.conv(g.input(ragged(4), {3}, 16), 16);
  const TensorId huge = g.relu(g.with(kMul, g.depthwise(x, same({3, 3})), {1e6F}));
  const TensorId joined = g.concat({huge, x});
  check_everywhere(g.with_outputs({g.with(kMul, g.conv(joined, 24), {1e-6F})}));
}

TEST_CASE("a function with no value at zero leaves the padding of channels alone", "[precision]") {
  TestGraph g;
  const TensorId x = g.input(ragged(2), {3}, 2);
  const Conv positive{{}, g.random(size_t{2} * 5, 0.5F), std::vector<float>(5, 6)};
  const TensorId y = g.apply(kLog, g.add(positive, {x}, g.tensor(x).with_channels(5)));
  check_everywhere(g.with_outputs({g.conv(y, 8)}));
}

TEST_CASE("an overflow that a ReLU hides is never silent", "[precision]") {
  for (const std::string_view cause : {"depthwise", "product", "activation"}) {
    TestGraph g;
    const TensorId x = g.input(ragged(4), {3}, 16);
    TensorId y = cause == "depthwise" ? g.depthwise(x, same({3, 3})) : g.conv(x, 32);
    y = cause == "activation" ? g.combine(kMul, y, y) : g.relu(g.with(kMul, y, {128}));
    // Scaled down, so that an overflow which became 65504 causes no second one.
    y = g.with(kMin, g.relu(g.with(kMul, g.conv(y, 16), {1.0F / 16})), {6});
    Graph graph = g.with_outputs({y});
    // The FP32 variant shares the weights that are stored as FP16. These lose nothing by that.
    for (Node& node : graph.nodes) {
      if (node.weights() == nullptr) continue;
      for (float& weight : const_cast<std::vector<float>&>(*node.weights()))
        weight = std::round(weight * 64) / 64;
    }
    // The input itself fits FP16; what the first layer makes of it does not.
    const std::vector<Probe> items{{.inputs = {g.random(size_t{4} * 3 * 16, 5000)}}};

    for (const Target& target : test_targets()) {
      if (!target.float16_storage || target.cpu) continue;  // its tensors are FP32
      CAPTURE(target.name, cause);
      std::vector<std::vector<float>> outputs;
      CHECK(Engine(compile_for(graph, target)).run(graph, items, outputs) == OCRC_OVERFLOW);
      REQUIRE(Engine(compile_for(graph, target, true)).run(graph, items, outputs) == OCRC_OK);
      CHECK(relative_error(outputs[0], interpret(graph, items[0]).ports[0]) < 1e-3);
    }
  }
}

}  // namespace ocrc::test
