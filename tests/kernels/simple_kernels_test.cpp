#include <catch2/catch_test_macros.hpp>
#include <numeric>

#include "tests/kernels/gpu_check.h"

namespace ocrc::test {

using enum Function;

TEST_CASE("every elementwise function", "[simple]") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {3}, 11);
  const TensorId y = g.input(ragged(1), {3}, 11);
  const TensorId positive = g.with(kAdd, g.apply(kAbs, y), {0.5F});
  // One output holds many functions, each in channels of its own.
  std::vector<TensorId> parts{g.apply(kLog, positive),      g.apply(kSqrt, positive),
                              g.with(kPow, x, {3}),         g.combine(kPow, positive, x),
                              g.combine(kDiv, x, positive), g.with(kMul, x, g.random(11))};
  for (const Function function : {kErf, kExp, kGelu, kHardSwish, kSigmoid, kSilu, kTanh}) {
    parts.push_back(g.apply(function, x));
  }
  for (const Function function : {kAdd, kSub, kMul, kMin, kMax}) {
    parts.push_back(g.combine(function, x, y));
  }
  check_everywhere(g.with_outputs({g.concat(parts)}));
}

TEST_CASE("pools", "[simple]") {
  TestGraph g;
  const TensorId x = g.input(ragged(2), {7}, 10);
  check_everywhere(g.with_outputs(
      {g.pool(x, {same({2, 2})}), g.pool(x, {same({3, 3}, {2, 2}), false, {1, 1}, {0, 0}}),
       g.pool(x, {same({3, 3}), true}), g.pool(x, {same({3, 3}, {2, 1}), true, {1, 1}, {1, 1}})}));
}

TEST_CASE("means and gates of narrow and wide tensors", "[simple]") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {15}, 7);
  const TensorId wide = g.input(ragged(1), {1}, 4500);
  check_everywhere(g.with_outputs(
      {g.mean(x), g.mean(wide), g.gate(x, 3), g.conv(g.mean(x), 1300), g.conv(g.mean(wide), 3)}));
}

TEST_CASE("reductions across channels ignore the padding", "[simple]") {
  using enum AcrossChannels::Kind;
  for (const int channels : {15, 701}) {
    TestGraph g;
    const TensorId x = g.input(ragged(1), {3}, channels);
    const TensorId negative = g.with(kSub, x, {3});
    const auto reduce = [&](AcrossChannels::Kind kind) {
      return g.add(AcrossChannels{kind}, {negative}, g.tensor(x).with_channels(1));
    };
    check_everywhere(g.with_outputs({g.combine(kSub, x, reduce(kMean)), reduce(kSum), reduce(kMax),
                                     g.add(AcrossChannels{kSoftmax}, {negative}, g.tensor(x)),
                                     g.add(AcrossChannels{kLayerNorm, 1e-3F}, {x}, g.tensor(x))}));
  }
}

TEST_CASE("attention stays inside each item", "[simple]") {
  TestGraph g;
  const TensorId x = g.input(ragged(2), {1}, 3 * 3 * 16);
  check_everywhere(
      g.with_outputs({g.add(Attention{3, 16, 0.25F}, {x}, g.tensor(x).with_channels(48))}));
}

TEST_CASE("attention with wide heads, over a long fixed sequence", "[simple]") {
  TestGraph g;
  const TensorId x = g.input({131}, {1}, 3 * 2 * 40);
  check_everywhere(
      g.with_outputs({g.add(Attention{2, 40, 0.15F}, {x}, g.tensor(x).with_channels(80))}));
}

TEST_CASE("slices read in place, stacked pixels and copies of whole groups", "[simple]") {
  TestGraph g;
  const TensorId x = g.input({3}, {2}, 32);
  const auto slice = [&](int first, int count) {
    std::vector<int> sources(count);
    std::iota(sources.begin(), sources.end(), first);
    return g.add(Select{sources}, {x}, g.tensor(x).with_channels(count));
  };
  const IndexMap turned{{{{2}, kColumn}, {{3}, kRow}, {{8}, kChannel}}, {0, 0, 16}};
  const TensorId copy = g.add(Copy{turned}, {x}, {{2}, {3}, 8});
  const TensorId middle = slice(8, 8);
  check_everywhere(
      g.with_outputs({g.add(Stack{}, {middle, copy, g.depth_to_space(x, 2)}, {{36}, {1}, 8}),
                      g.concat({x, g.combine(kAdd, middle, slice(24, 8)), slice(0, 8)})}));
}

TEST_CASE("channel selection, resizing and depth-to-space", "[simple]") {
  TestGraph g;
  const TensorId x = g.input(ragged(2), {3}, 12);
  const Tensor larger{ragged(3), {7}, 12};
  check_everywhere(
      g.with_outputs({g.add(Select{{11, -1, 0, 0, 5}}, {x}, g.tensor(x).with_channels(5)),
                      g.add(Resize{true, {2 / 3.0F, 3 / 7.0F}, {-0.17F, -0.29F}}, {x}, larger),
                      g.add(Resize{false, {2 / 3.0F, 3 / 7.0F}, {0.01F, 0.01F}}, {x}, larger),
                      g.depth_to_space(x, 2), g.upsample(x, 3)}));
}

TEST_CASE("a strided copy, a constant and a batched product", "[simple]") {
  TestGraph g;
  const TensorId x = g.input({3}, {7}, 15);
  const IndexMap turned{{{{3}, kRow}, {{15}, kChannel, -1}, {{7}, kColumn}}, {0, 0, 14}};
  const TensorId copy = g.add(Copy{turned}, {x}, {{3}, {15}, 7});
  const TensorId constant = g.add(Fill{g.random(size_t{3} * 5 * 7)}, {}, {{3}, {5}, 7});
  check_everywhere(g.with_outputs({copy, g.add(MatMul{}, {copy, constant}, {{3}, {15}, 5})}));
}

}  // namespace ocrc::test
