#include <catch2/catch_test_macros.hpp>

#include "tests/kernels/gpu_check.h"

namespace ocrc::test {

TEST_CASE("1x1 convolutions of odd and of wide channel counts", "[convolution]") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), {3}, 13);
  const TensorId wide = g.conv(x, 520);
  check_chains(g.with_outputs({g.conv(x, 1), wide, g.conv(wide, 203)}), 3);
}

TEST_CASE("windows stop at the edges of ragged items", "[convolution]") {
  TestGraph g;
  const TensorId x = g.input(ragged(2), {7}, 19);
  check_chains(
      g.with_outputs({g.conv(x, 21, same({3, 3})), g.conv(x, 8, same({3, 3}, {2, 2})),
                      g.conv(x, 5, same({2, 2})), g.conv(x, 9, same({5, 1}, {1, 1}, {2, 1})),
                      g.conv(x, 16, same({1, 1}, {2, 2}))}),
      5);
}

TEST_CASE("a window that slides along its tile", "[convolution]") {
  for (const Dim columns : {Dim{5}, across(1)}) {
    TestGraph g;
    const TensorId x = g.input(ragged(2), columns, 24);
    check_tiles(g.with_outputs({g.conv(x, 9, same({3, 5}, {2, 1})),
                                g.conv(g.relu(g.conv(x, 16, same({2, 2}))), 3),
                                g.conv(x, 8, same({1, 3}))}),
                1, "slides[2-9]");
  }
}

TEST_CASE("windows on pictures of open width", "[convolution]") {
  TestGraph g;
  const TensorId x = g.input(ragged(1), across(1), 11);
  check_everywhere(g.with_outputs({g.conv(x, 7, same({3, 3})), g.depthwise(x, same({5, 5}))}));
}

TEST_CASE("a stride-2 stem reads a blocked input", "[convolution]") {
  for (const int size : {3, 7}) {
    TestGraph g;
    check_everywhere(g.with_outputs(
        {g.relu(g.conv(g.input(ragged(2), across(2), 3), 12, same({size, size}, {2, 2})))}));
  }
}

TEST_CASE("depthwise convolutions", "[convolution]") {
  TestGraph g;
  const TensorId x = g.input(ragged(8), {3}, 27);
  check_everywhere(g.with_outputs(
      {g.depthwise(x, same({3, 3})), g.depthwise(x, same({3, 3}, {2, 1})),
       g.depthwise(x, same({7, 7}, {1, 2})), g.depthwise(x, same({3, 3}, {1, 1}, {2, 2})),
       g.apply(Function::kHardSwish, g.depthwise(x, same({5, 1})))}));
}

TEST_CASE("a 1x1 depthwise convolution reads each pixel of a run", "[convolution]") {
  TestGraph g;
  check_tiles(g.with_outputs({g.depthwise(g.input(ragged(4), {3}, 8), {})}), 1, "run4");
}

TEST_CASE("a small map's tiles with seven subgroups, or weights fetched far ahead",
          "[convolution]") {
  for (const Target& target : test_targets()) {
    if (target.matrix && target.matrix->m != 8) SKIP("only matrices of 8 rows have this tile");
  }
  TestGraph g;
  const Graph graph = g.with_outputs({g.conv(g.input({3}, {3}, 48), 56)});
  check_tiles(graph, 1, "pixels8 subgroups7.*depth6");
}

TEST_CASE("convolutions of a fixed, odd size", "[convolution]") {
  TestGraph g;
  const TensorId x = g.input({7}, {15}, 9);
  check_everywhere(
      g.with_outputs({g.conv(x, 17, same({3, 3}, {2, 2})), g.depthwise(x, same({3, 3}, {2, 2}))}));
}

}  // namespace ocrc::test
