// Small IR graphs with seeded random weights, for the tests of passes and of kernels.
#pragma once

#include <initializer_list>
#include <random>
#include <vector>

#include "compiler/ir/graph.h"

namespace ocrc::test {

using namespace compiler;

constexpr Dim ragged(int rows) { return {rows, true}; }
constexpr Dim across(int columns) { return {columns, false, true}; }

// Padded so that the output is the input's size divided by the stride.
Window same(Pair size, Pair stride = {1, 1}, Pair dilation = {1, 1});

class TestGraph {
 public:
  TestGraph() { graph_.name = "network"; }

  // A port of [item, row, column, channel].
  TensorId input(Dim rows, Dim columns, int channels);
  TensorId picture(Dim rows, Dim columns, bool transposed);
  TensorId add(Operation operation, std::vector<TensorId> inputs, Tensor output);

  TensorId conv(TensorId from, int channels, const Window& window = {});
  TensorId depthwise(TensorId from, const Window& window);
  TensorId pool(TensorId from, const Pool& operation);
  TensorId mean(TensorId from);
  TensorId concat(std::vector<TensorId> parts);
  TensorId depth_to_space(TensorId from, int block);
  TensorId upsample(TensorId from, int factor);
  TensorId apply(Function function, TensorId from);
  // The result has the shape of `left`.
  TensorId combine(Function function, TensorId left, TensorId right);
  TensorId with(Function function, TensorId left, std::vector<float> constant);
  TensorId relu(TensorId from) { return with(Function::kMax, from, {0}); }
  // The gate of a squeeze-excite: one value in [0, 1] for each channel of each item.
  TensorId gate(TensorId from, int hidden);

  std::vector<float> random(size_t count, float scale = 1);
  [[nodiscard]] Tensor tensor(TensorId id) const { return graph_.tensors[id]; }

  Graph with_outputs(std::initializer_list<TensorId> outputs);
  Graph with_sink(std::string name, Operation sink, TensorId from);

 private:
  [[nodiscard]] Tensor strided(TensorId from, const Window& window) const;

  Graph graph_;
  std::minstd_rand random_;
};

// |actual - expected| / |expected| in L2 norm; infinite if a value is not finite.
double relative_error(const std::vector<float>& actual, const std::vector<float>& expected);

}  // namespace ocrc::test
