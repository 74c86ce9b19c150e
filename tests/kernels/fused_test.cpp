#include <catch2/catch_test_macros.hpp>

#include "tests/compiler/random_layers.h"
#include "tests/kernels/gpu_check.h"

namespace ocrc::test {
namespace {

using enum Function;

// 1x1, GELU, 1x1, plus the input.
TensorId mixer(TestGraph& g, TensorId x) {
  const int channels = g.tensor(x).channels;
  return g.combine(kAdd, x, g.conv(g.apply(kGelu, g.conv(x, 2 * channels)), channels));
}

TensorId excited(TestGraph& g, TensorId x) { return g.combine(kMul, x, g.gate(x, 5)); }

Graph backbone(Dim columns, int channels) {
  TestGraph g;
  TensorId x = g.relu(g.conv(g.input(ragged(4), columns, 20), channels, same({3, 3})));
  x = mixer(g, g.depthwise(x, same({3, 3})));
  return g.with_outputs({mixer(g, excited(g, g.depthwise(x, same({3, 3}))))});
}

}  // namespace

TEST_CASE("a block is one kernel, with or without a gate", "[fused]") {
  check_chains(backbone({3}, 48), 3);
  check_chains(backbone(across(1), 21), 3);
  check_chains(backbone({1}, 160), 3);
}

TEST_CASE("every kind of tile gives the same result", "[fused]") {
  check_tiles(backbone({3}, 64), 4);
}

TEST_CASE("an inverted residual with activations on each side", "[fused]") {
  TestGraph g;
  const TensorId x = g.input(ragged(2), {5}, 12);
  const TensorId wide =
      g.apply(kSilu, g.depthwise(g.apply(kHardSwish, g.conv(x, 35)), same({5, 5})));
  check_chains(g.with_outputs({g.combine(kAdd, g.conv(wide, 12), x)}), 2);
}

TEST_CASE("a product leaves the sums of its result", "[fused]") {
  TestGraph g;
  const TensorId x = g.input(ragged(2), across(2), 24);
  const TensorId lateral = g.conv(g.depthwise(x, same({3, 3})), 18);
  check_chains(g.with_outputs({excited(g, lateral), g.mean(g.relu(g.conv(x, 300)))}), 2);
}

TEST_CASE("a head of transposed convolutions is one kernel", "[fused]") {
  TestGraph g;
  TensorId x = g.relu(g.conv(g.input(ragged(1), across(1), 32), 12, same({3, 3})));
  x = g.relu(g.with(kAdd, g.depth_to_space(g.conv(x, 48), 2), g.random(12)));
  check_chains(g.with_outputs({g.apply(kSigmoid, g.depth_to_space(g.conv(x, 4), 2))}), 1);
}

TEST_CASE("the parts of a concatenation are written in place", "[fused]") {
  TestGraph g;
  const TensorId x = g.conv(g.input(ragged(2), across(2), 9), 13);
  const TensorId coarse = g.upsample(excited(g, g.conv(x, 16, same({3, 3}, {2, 2}))), 2);
  const TensorId inner = g.concat({x, coarse, g.pool(x, {same({2, 2})}), x});
  check_everywhere(g.with_outputs({g.conv(g.concat({g.conv(x, 8), inner}), 10, same({3, 3})), inner,
                                   g.concat({g.conv(x, 3), inner})}));
}

TEST_CASE("random networks give the interpreter's results", "[.many]") {
  const std::vector<Target> targets = test_targets();
  for (unsigned seed = 0; seed < 90; ++seed) {
    std::mt19937 random(seed);
    TestGraph g;
    const auto [rows, columns] = std::array{
        std::pair{ragged(4), Dim{3}}, std::pair{Dim{8}, Dim{5}},
        std::pair{ragged(4),
                  across(4)}}.at(random() % 3);
    const TensorId x = g.input(rows, columns, std::array{3, 8, 20}.at(random() % 3));
    const std::vector<TensorId> made = add_random_layers(g, x, 3 + seed % 7, random);
    CAPTURE(seed);
    check_on(g.with_outputs({made.back(), made[made.size() / 2]}), targets[seed % targets.size()]);
  }
}

}  // namespace ocrc::test
