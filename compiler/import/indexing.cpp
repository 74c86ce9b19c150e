#include "compiler/import/indexing.h"

#include "compiler/error.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using enum Function;

// A smaller constant is written out as a tensor on each run, and stays exact.
constexpr size_t kLeastStoredTable = 4096;
// On a GPU, the time grows with the square of this.
constexpr int kMostRanked = 1 << 17;

std::vector<TensorId> tensors_of(const std::vector<View>& views) {
  std::vector<TensorId> tensors;
  for (const View& view : views) tensors.push_back(view.tensor);
  return tensors;
}

std::vector<View> along_channels(Builder& builder, std::initializer_list<Value> values, int axis) {
  std::vector<View> views;
  for (const Value& value : values) views.push_back(settle(builder, value));
  return builder.along_channels(std::move(views), axis);
}

// `lists` are the indices, and any weights.
Value pick_rows(Builder& builder, const Value& table, std::initializer_list<Value> lists) {
  const Ints sizes = fixed_sizes(shape_of(builder, table));
  if (static_cast<float>(sizes[0]) > kMostExact) {
    fail("it indexes {} rows at run time; the limit is 2^24.\n  Use a smaller --shape.", sizes[0]);
  }
  const int last = static_cast<int>(shape_of(builder, *lists.begin()).size()) - 1;
  const std::vector<View> views = along_channels(builder, lists, last);
  std::vector<TensorId> inputs = tensors_of(views);
  PickRows pick{.blends = lists.size() > 1};
  const auto width = static_cast<int>(sizes[1]);
  if (const Constant* rows = as_constant(table);
      rows != nullptr && rows->size() >= kLeastStoredTable) {
    pick.table = rows->as_floats();
  } else {
    inputs.push_back(builder.in_order(settle(builder, table), width));
  }
  const Tensor output = builder.tensor(inputs[0]).with_channels(width);
  return builder.replace_channels(views[0], last, builder.append(std::move(pick), inputs, output));
}

}  // namespace

Formula from_start(const Formula& indices, int64_t size) {
  if (const Constant* constant = as_constant(indices.value)) {
    for (const int64_t index : constant->as_ints()) resolve_index(index, size);
  }
  return indices.then(kLess, 0).then(kMul, integer_value(size)).then(kAdd, indices.value);
}

Value rows_at(Builder& builder, const Value& table, const Value& indices) {
  Shape shape = shape_of(builder, indices);
  shape.emplace_back();
  return pick_rows(builder, table, {reshape(builder, indices, shape)});
}

Value blend_rows(Builder& builder, const Value& table, const Value& indices, const Value& weights) {
  return pick_rows(builder, table, {indices, weights});
}

Value elements_at(Builder& builder, const Value& values, const Value& indices, int axis) {
  std::vector<View> views = along_channels(builder, {values, indices}, axis);
  views[1].tensor =
      builder.append(PickChannels{}, tensors_of(views), builder.tensor(views[1].tensor));
  return views[1];
}

Value scattered(Builder& builder, const Value& data, const Value& indices, const Value& updates,
                int axis, Scatter::Merge merge) {
  std::vector<View> views = along_channels(builder, {data, indices, updates}, axis);
  views[0].tensor =
      builder.append(Scatter{merge}, tensors_of(views), builder.tensor(views[0].tensor));
  return views[0];
}

Value top_indices(Builder& builder, const Value& values, int axis, int64_t count) {
  const View view = builder.with_channels(settle(builder, values), axis, axis + 1);
  const Tensor tensor = builder.tensor(view.tensor);
  if (tensor.channels > kMostRanked) {
    fail("it sorts {} values; the limit is {}.\n  Use a smaller --shape.", tensor.channels,
         kMostRanked);
  }
  const std::vector inputs{builder.repeated(std::vector<float>(count), tensor),
                           builder.append(Rank{}, {view.tensor}, tensor),
                           builder.repeated(counting({tensor.channels}).as_floats(), tensor)};
  return builder.replace_channels(view, axis,
                                  builder.append(Scatter{}, inputs, builder.tensor(inputs[0])));
}

}  // namespace ocrc::compiler
