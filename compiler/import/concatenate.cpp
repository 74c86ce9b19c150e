#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

Constant concat_constants(const std::vector<Value>& parts, int axis) {
  Constant result{as_constant(parts[0])->shape, as_constant(parts[0])->integer};
  result.shape[axis] = 0;
  size_t largest = 0;
  for (const Value& part : parts) {
    result.shape[axis] += as_constant(part)->shape[axis];
    largest = std::max(largest, as_constant(part)->size());
  }
  limit_growth(element_count(result.shape), largest);
  const int64_t outer = element_count({result.shape.begin(), result.shape.begin() + axis});
  for (int64_t block = 0; block < outer; ++block) {
    for (const Value& part : parts) {
      const size_t run = as_constant(part)->size() / outer;
      for (size_t i = 0; i < run; ++i) result.append_from(*as_constant(part), block * run + i);
    }
  }
  return result;
}

std::vector<Factors> other_axes(View view, int axis) {
  view.axes[axis].clear();
  return view.axes;
}

// Makes `view` reach over `next` too, if that is the slice which follows it in the same tensor.
bool extend(View& view, const View& next, int axis) {
  if (view.tensor != next.tensor || view.scale != next.scale || view.axes[axis].size() != 1 ||
      next.axes[axis].size() != 1 || other_axes(view, axis) != other_axes(next, axis)) {
    return false;
  }
  Factor& own = view.axes[axis][0];
  const Factor& following = next.axes[axis][0];
  auto end = view.offset;
  end.at(own.axis) += own.extent.count * own.stride;
  if (own.axis != following.axis || own.stride != following.stride || end != next.offset ||
      own.extent.open() || following.extent.open()) {
    return false;
  }
  own.extent.count += following.extent.count;
  return true;
}

View concat_channels(Builder& builder, std::vector<View> parts, int axis) {
  parts = builder.along_channels(std::move(parts), axis);
  std::vector<TensorId> inputs;
  Tensor output = builder.tensor(parts[0].tensor).with_channels(0);
  std::vector<int> unpadded;
  for (const View& part : parts) {
    inputs.push_back(part.tensor);
    output.channels = round_up(output.channels, kGroupChannels);
    for (int i = 0; i < builder.tensor(part.tensor).channels; ++i) {
      unpadded.push_back(output.channels++);
    }
  }
  return builder.replace_channels(
      parts[0], axis, builder.select(builder.append(Concat{}, inputs, output), unpadded));
}

// The channels of `model`, one of the parts, stay channels: so a class token joins the others
// where they lie.
View stack_pixels(Builder& builder, const std::vector<View>& parts, int axis, const View& model) {
  Ints order = axes_from(0, model.rank());
  std::rotate(order.begin(), order.begin() + axis, order.begin() + axis + 1);
  const auto channel_axes = std::stable_partition(order.begin(), order.end(), [&](int64_t i) {
    return model.axes[i].empty() || !only_channels(model.axes[i]);
  });
  Shape shape = model.transposed(order).shape();
  const auto first_channel = shape.begin() + (channel_axes - order.begin());
  const auto channels = static_cast<int>(element_count(fixed_sizes({first_channel, shape.end()})));
  const Dim columns = product({shape.begin() + 1, first_channel});

  std::vector<TensorId> inputs;
  const auto stack = [&] {
    inputs = {builder.append(Stack{}, inputs, {shape[0], columns, channels})};
  };
  shape[0] = {0};
  for (const View& part : parts) {
    if (inputs.size() == kMostTensorsRead) stack();
    inputs.push_back(builder.in_order(part.transposed(order), channels));
    shape[0].count += fixed_sizes(part.shape())[axis];
  }
  stack();
  const View stacked = builder.row_major_view(inputs[0], shape);
  View result = stacked;
  for (size_t i = 0; i < order.size(); ++i) result.axes[order[i]] = stacked.axes[i];
  return result;
}

}  // namespace

Value concatenate(Builder& builder, std::vector<Value> parts, int axis) {
  if (std::ranges::all_of(parts, as_constant)) return constant_value(concat_constants(parts, axis));
  std::erase_if(parts, [&](const Value& part) { return shape_of(builder, part)[axis].is(0); });
  std::vector<View> views;
  std::optional<View> along_pixels;
  bool along_channels = false;
  for (const Value& part : parts) {
    const View view = settle(builder, part);
    if (views.empty() || !extend(views.back(), view, axis)) views.push_back(view);
    if (as_constant(part) != nullptr) continue;
    builder.note_axes_are_mixed(axis, axis + 1);
    along_channels = along_channels || !only_pixels(view.axes[axis]);
    if (!along_pixels && !only_channels(view.axes[axis])) along_pixels = view;
  }
  if (views.size() == 1) return views[0];
  return along_pixels && !along_channels ? stack_pixels(builder, views, axis, *along_pixels)
                                         : concat_channels(builder, views, axis);
}

}  // namespace ocrc::compiler
