// What only the CPU back end has: narrow operands, windows that slide, and threads.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/kernels/gpu_check.h"

namespace ocrc::test {
namespace {

using enum Function;

Target exact_cpu() {
  Target target = find_target("cpu");
  target.float16_storage = false;
  return target;
}

std::vector<float> run_on(uint32_t threads, const std::vector<uint8_t>& plan, const Graph& graph,
                          const std::vector<Probe>& items) {
  const Engine engine(plan, threads);
  INFO(ocrc_error_message());
  REQUIRE(engine.status() == OCRC_OK);
  std::vector<std::vector<float>> outputs;
  REQUIRE(engine.run(graph, items, outputs) == OCRC_OK);
  return outputs[0];
}

Graph with_operands(Graph graph, Operands operands) {
  for (Node& node : graph.nodes) {
    if (node.as<Conv>() == nullptr) continue;
    node.as<Conv>()->operands =
        graph.is_dense(node) ? operands : std::min(operands, Operands::kBf16);
  }
  return graph;
}

// A stem with a side branch, two blocks and a pyramid, as DET has.
Graph pyramid(TestGraph& g) {
  const TensorId stem = g.relu(g.conv(g.input(ragged(8), across(8), 8), 24, same({3, 3})));
  const TensorId side = g.pool(stem, {{{2, 2}}});
  const TensorId joined = g.concat({side, g.relu(g.conv(stem, 12, {{2, 2}}))});
  const TensorId fine = g.conv(joined, 40, same({3, 3}, {2, 2}));
  TensorId x = g.depthwise(fine, same({3, 3}, {2, 2}));
  x = g.combine(kAdd, x, g.conv(g.apply(kGelu, g.conv(x, 80)), 40));
  x = g.depthwise(g.combine(kAdd, fine, g.upsample(x, 2)), same({7, 7}));
  return g.with_outputs({g.conv(g.combine(kMul, x, g.gate(x, 8)), 9)});
}

TEST_CASE("narrow products are near the exact ones, at every width of tile", "[.cpu]") {
  const auto [operands, limit] =
      GENERATE(std::pair{Operands::kBf16, 6e-3}, std::pair{Operands::kI8, 2e-2});
  const int channels = GENERATE(5, 16, 24, 48, 72, 100, 150);
  CAPTURE(operands, channels);
  TestGraph g;
  const TensorId x = g.input(ragged(1), {7}, 19);
  const TensorId joined = g.concat({g.relu(g.conv(x, 13, same({3, 3}))), x});
  const TensorId wide = g.conv(joined, channels);
  const Graph graph =
      g.with_outputs({g.combine(kAdd, wide, g.conv(g.apply(kGelu, wide), channels))});
  const std::vector<uint8_t> plan = compile_for(with_operands(graph, operands), exact_cpu());
  for (const int rows : {1, 3, 29}) {
    const Probe item{rows, 1, {g.random(size_t{7} * 19 * rows, 2)}};
    CHECK(relative_error(run_on(2, plan, graph, {item}), interpret(graph, item).ports[0]) < limit);
  }
}

TEST_CASE("windows slide, and give the same bits on any number of threads", "[.cpu]") {
  TestGraph g;
  const Graph graph = pyramid(g);
  const Operands operands = GENERATE(Operands::kF32, Operands::kI8);
  const std::vector<uint8_t> plan = compile_for(with_operands(graph, operands), exact_cpu());
  CHECK(Engine(plan).steps().size() <= 5);
  for (const auto& [granules, cross] : {std::pair{1, 1}, {2, 30}, {23, 3}, {17, 13}}) {
    CAPTURE(operands, granules, cross);
    const Probe item{granules, cross, {g.random(size_t{8} * 8 * 8 * granules * cross, 2)}};
    const std::vector<float> alone = run_on(1, plan, graph, {item});
    CHECK(relative_error(alone, interpret(graph, item).ports[0]) <
          (operands == Operands::kF32 ? 2e-5 : 3e-2));
    for (const uint32_t threads : {2, 3, 7, 40}) {
      const bool same_bits = run_on(threads, plan, graph, {item}) == alone;
      CHECK(same_bits);
    }
  }
}

TEST_CASE("a network is narrowed only as far as its outputs allow", "[.cpu]") {
  const auto narrowed_layers = [](float cancelled) {
    TestGraph g;
    const TensorId x = g.input(ragged(4), {6}, 64);
    const TensorId y = g.conv(x, 64);
    // Two products that nearly cancel leave little but their rounding.
    Graph graph = g.with_outputs({g.combine(
        kSub, g.apply(kAbs, y),
        g.apply(kAbs,
                g.conv(g.with(kMul, g.apply(kTanh, g.with(kMul, x, {1e-3F})), {1e3F}), 64)))});
    std::vector<Conv*> products;
    for (Node& node : graph.nodes) {
      if (node.as<Conv>() != nullptr) products.push_back(node.as<Conv>());
    }
    *products[1] = *products[0];
    for (float& weight : products[1]->weights) weight *= cancelled;
    const Target cpu = find_target("cpu");
    const Compilation compilation({graph}, std::nullopt, {.targets = {cpu}});
    return std::ranges::count_if(compilation.programs(cpu)[0].graph->nodes, [](const Node& node) {
      return node.as<Conv>() != nullptr && node.as<Conv>()->operands != Operands::kF32;
    });
  };
  CHECK(narrowed_layers(0.01F) == 2);
  CHECK(narrowed_layers(0.99F) == 0);
}

}  // namespace
}  // namespace ocrc::test
