#include "tests/compiler/test_graph.h"

#include <cmath>
#include <limits>

namespace ocrc::test {

Window same(Pair size, Pair stride, Pair dilation) {
  return {
      size, stride, dilation, {(size[0] - 1) * dilation[0] / 2, (size[1] - 1) * dilation[1] / 2}};
}

TensorId TestGraph::input(Dim rows, Dim columns, int channels) {
  if (columns.cross) graph_.batched = false;
  if (rows.ragged && !columns.cross) graph_.typical = kTypicalLines;
  if (rows.ragged) graph_.granule = static_cast<int>(rows.count);
  const Input port{formatted("x{}", graph_.nodes.size()),
                   {{1}, rows, columns, {channels}},
                   {columns * Dim{channels}, Dim{channels}, Dim{1}},
                   channels};
  return add(port, {}, {rows, columns, channels});
}

TensorId TestGraph::picture(Dim rows, Dim columns, bool transposed) {
  graph_.batched = !columns.cross;
  if (graph_.batched) graph_.typical = kTypicalLines;
  graph_.granule = static_cast<int>(rows.count);
  return add(
      SampleImage{
          true, {0.004F, 0.006F, 0.008F}, {-0.5F, -0.7F, -1}, transposed, false, !columns.cross},
      {}, {rows, columns, 3});
}

TensorId TestGraph::add(Operation operation, std::vector<TensorId> inputs, Tensor output) {
  return graph_.append("test", std::move(operation), std::move(inputs), output);
}

Tensor TestGraph::strided(TensorId from, const Window& window) const {
  Tensor result = tensor(from);
  result.rows.count = ceil_div<int64_t>(result.rows.count, window.stride[0]);
  result.columns.count = ceil_div<int64_t>(result.columns.count, window.stride[1]);
  return result;
}

TensorId TestGraph::conv(TensorId from, int channels, const Window& window) {
  const size_t depth = size_t{1} * window.taps() * tensor(from).channels;
  const Conv operation{window, random(depth * channels, 2 / std::sqrt(static_cast<float>(depth))),
                       random(channels, 0.5F)};
  return add(operation, {from}, strided(from, window).with_channels(channels));
}

TensorId TestGraph::depthwise(TensorId from, const Window& window) {
  const size_t channels = tensor(from).channels;
  const Depthwise operation{
      window, random(window.taps() * channels, 2 / std::sqrt(static_cast<float>(window.taps()))),
      random(channels, 0.5F)};
  return add(operation, {from}, strided(from, window));
}

TensorId TestGraph::pool(TensorId from, const Pool& operation) {
  return add(operation, {from}, strided(from, operation.window));
}

TensorId TestGraph::mean(TensorId from) {
  return add(Mean{}, {from}, {{}, {}, tensor(from).channels});
}

TensorId TestGraph::concat(std::vector<TensorId> parts) {
  int channels = 0;
  for (const TensorId part : parts) {
    channels = round_up(channels, kGroupChannels) + tensor(part).channels;
  }
  const Tensor output = tensor(parts[0]).with_channels(channels);
  return add(Concat{}, std::move(parts), output);
}

TensorId TestGraph::depth_to_space(TensorId from, int block) {
  const Tensor source = tensor(from);
  return add(
      Reblock{{block, block}, {1, 1}}, {from},
      {source.rows * Dim{block}, source.columns * Dim{block}, source.channels / block / block});
}

TensorId TestGraph::upsample(TensorId from, int factor) {
  const Tensor source = tensor(from);
  return add(Pointwise{read_only(from, {factor, factor})}, {from},
             {source.rows * Dim{factor}, source.columns * Dim{factor}, source.channels});
}

TensorId TestGraph::apply(Function function, TensorId from) {
  Expression expression;
  expression.apply(function, expression.read(from));
  return add(Pointwise{expression}, {from}, tensor(from));
}

TensorId TestGraph::combine(Function function, TensorId left, TensorId right) {
  Expression expression;
  const int first = expression.read(left);
  expression.apply(function, first, expression.read(right));
  return add(Pointwise{expression}, expression.tensors(), tensor(left));
}

TensorId TestGraph::with(Function function, TensorId left, std::vector<float> constant) {
  Expression expression;
  const int first = expression.read(left);
  expression.apply(function, first, expression.constant(std::move(constant)));
  return add(Pointwise{expression}, {left}, tensor(left));
}

TensorId TestGraph::gate(TensorId from, int hidden) {
  return apply(Function::kSigmoid, conv(relu(conv(mean(from), hidden)), tensor(from).channels));
}

std::vector<float> TestGraph::random(size_t count, float scale) {
  std::vector<float> values(count);
  for (float& value : values) value = scale * std::uniform_real_distribution<float>(-1, 1)(random_);
  return values;
}

Graph TestGraph::with_outputs(std::initializer_list<TensorId> outputs) {
  for (const TensorId id : outputs) {
    const Tensor shape = tensor(id);
    const Output port{
        formatted("y{}", id),
        {{1}, shape.rows, shape.columns, {shape.channels}},
        {{{shape.rows, kRow}, {shape.columns, kColumn}, {{shape.channels}, kChannel}}}};
    graph_.nodes.push_back({"test", port, {id}});
  }
  return graph_;
}

Graph TestGraph::with_sink(std::string name, Operation sink, TensorId from) {
  graph_.name = std::move(name);
  graph_.nodes.push_back({"test", std::move(sink), {from}});
  return graph_;
}

double relative_error(const std::vector<float>& actual, const std::vector<float>& expected) {
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  if (actual.size() != expected.size()) return kInfinite;
  double error = 0;
  double norm = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    error += std::pow(actual[i] - expected[i], 2);
    norm += std::pow(expected[i], 2);
  }
  if (!std::isfinite(error)) return kInfinite;
  return error == 0 ? 0 : std::sqrt(error / norm);
}

}  // namespace ocrc::test
