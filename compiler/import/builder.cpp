#include "compiler/import/builder.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

View in_row_major_order(TensorId id, const Tensor& tensor, const Shape& shape) {
  const auto view = view_of(id, tensor, {kRow, kColumn, kChannel}).reshaped(shape);
  if (!view) throw std::logic_error("a row-major tensor cannot take its own shape");
  return *view;
}

bool runs_along(const Factors& factors, Axis axis) {
  return factors.empty() || (factors.size() == 1 && factors[0].axis == axis);
}

// Moves an open axis to the front of the first `count` in `order`, since only rows can be ragged.
void put_open_first(Ints& order, int count, const Shape& shape) {
  std::stable_partition(order.begin(), order.begin() + count,
                        [&](int64_t axis) { return shape[axis].open(); });
}

// Undoes view.transposed(order).
View transposed_back(const View& view, const Ints& order) {
  View result = view;
  for (size_t i = 0; i < order.size(); ++i) result.axes[order[i]] = view.axes[i];
  return result;
}

}  // namespace

Tensor row_major_tensor(const Shape& shape) {
  const auto first = std::ranges::find_if_not(shape, [](Dim size) { return size.is(1); });
  if (first != shape.end() && first->open()) {
    const Tensor rest = row_major_tensor({first + 1, shape.end()});
    return {*first, rest.rows, rest.channels};
  }
  const Ints sizes = fixed_sizes(shape);
  const int64_t channels = sizes.empty() ? 1 : sizes.back();
  if (channels == 0) fail("an empty tensor is not supported here.\n  Export the model without it.");
  return {{element_count(sizes) / channels}, {}, static_cast<int>(channels)};
}

bool Builder::mixes(int axis) const {
  return std::ranges::any_of(mixed_,
                             [&](auto axes) { return axes.first <= axis && axis < axes.second; });
}

TensorId Builder::repeated(std::vector<float> channels, const Tensor& pixels) {
  const Tensor output = pixels.with_channels(static_cast<int>(channels.size()));
  Expression expression;
  expression.constant(std::move(channels));
  return append(Pointwise{std::move(expression)}, {}, output);
}

TensorId Builder::append(Operation operation, std::vector<TensorId> inputs, Tensor output) {
  return graph_->append(origin_, std::move(operation), std::move(inputs), output);
}

View Builder::pointwise(Expression expression, const View& like) {
  View result = like;
  std::vector<TensorId> inputs = expression.tensors();
  result.tensor = append(Pointwise{std::move(expression)}, std::move(inputs), tensor(like.tensor));
  return result;
}

View Builder::fill(const Constant& constant) {
  if (!constant.odd_type.empty()) {
    fail("type {} is not supported.\n  Export it as float32.", constant.odd_type);
  }
  const Tensor output = row_major_tensor(constant.dims());
  return row_major_view(append(Fill{constant.as_floats()}, {}, output), constant.dims());
}

TensorId Builder::select(TensorId id, const std::vector<int>& sources) {
  std::vector<int> all(tensor(id).channels);
  std::iota(all.begin(), all.end(), 0);
  if (sources == all) return id;
  const auto [entry, added] = selections_.try_emplace({id, sources});
  if (added) {
    entry->second =
        append(Select{sources}, {id}, tensor(id).with_channels(static_cast<int>(sources.size())));
  }
  return entry->second;
}

View Builder::scaled(const View& view) {
  if (view.scale == 1) return view;
  Expression expression;
  const int value = expression.read(view.tensor);
  expression.apply(Function::kMul, value, expression.scalar(view.scale));
  View result = pointwise(expression, view);
  result.scale = 1;
  return result;
}

View Builder::whole(const View& view) {
  const Tensor source = tensor(view.tensor);
  // One channel that is repeated along the last axis becomes several.
  if (source.channels == 1 && view.rank() > 0 && view.axes.back().size() == 1) {
    View spread = view;
    Factor& last = spread.axes.back()[0];
    if (last.stride == 0 && !last.extent.open() && std::exchange(last.axis, kChannel) != kChannel)
      return whole(spread);
  }
  if (!view.covers_pixels(source)) return scaled(flattened(view, view.shape()));
  if (view.covers(source, kChannel)) return scaled(view);

  Factors channels = view.factors(0, view.rank());
  std::erase_if(channels, [](const Factor& factor) { return factor.axis != kChannel; });
  View result = view;
  result.offset = {};
  result.tensor = select(view.tensor, channels_reached(channels, view.offset[kChannel]));
  int64_t stride = tensor(result.tensor).channels;
  for (Factors& axis : result.axes) {
    for (Factor& factor : axis) {
      if (factor.axis == kChannel) factor.stride = stride /= factor.extent.count;
    }
  }
  return scaled(result);
}

View Builder::with_channels(const View& view, int first, int last) {
  const Shape shape = view.shape();
  const Shape channel_shape(shape.begin() + first, shape.begin() + last);
  const auto channels = static_cast<int>(element_count(fixed_sizes(channel_shape)));
  const Tensor source = tensor(view.tensor);
  const Factors along = view.factors(first, last);

  if (only_channels(along) && only_pixels(view.factors(0, first)) &&
      only_pixels(view.factors(last, view.rank())) && view.covers_pixels(source)) {
    View result = view;
    result.tensor = select(view.tensor, channels_reached(along, view.offset[kChannel]));
    result.offset = {};
    const View ordered = in_row_major_order(result.tensor, {{}, {}, channels}, channel_shape);
    std::ranges::copy(ordered.axes, result.axes.begin() + first);
    return scaled(result);
  }

  Ints order(view.rank());
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + first, order.begin() + last, order.end());
  const int others = view.rank() - (last - first);
  put_open_first(order, others, shape);
  const View moved = view.transposed(order);
  const Shape sizes = moved.shape();
  Tensor output{product(sizes), {}, channels};
  if (output.rows.open()) {
    output = {sizes[0], product({sizes.begin() + 1, sizes.begin() + others}), channels};
  } else {
    // An image keeps its last other axis as columns, so that a window can follow with no copy.
    const Dim columns = others > 2 ? sizes[others - 1] : Dim{};
    output = {{output.rows.count / channels / columns.count}, columns, channels};
  }
  View result = transposed_back(row_major_view(copy(moved, output), sizes), order);
  result.scale = view.scale;
  return scaled(result);
}

std::vector<View> Builder::along_channels(std::vector<View> views, int axis) {
  for (View& view : views) view = with_channels(view, axis, axis + 1);
  const auto is_like_first = [&](View view) {
    view.axes[axis] = views[0].axes[axis];
    return view.axes == views[0].axes && tensor(view.tensor).same_pixels(tensor(views[0].tensor));
  };
  if (std::ranges::all_of(views, is_like_first)) return views;
  for (View& view : views) {
    Ints order(view.rank());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[axis], order.back());
    const View moved = view.transposed(order);
    view = flattened(moved, moved.shape()).transposed(order);
  }
  return views;
}

View Builder::replace_channels(View view, int axis, TensorId id) const {
  view.tensor = id;
  view.axes[axis] = view_of(id, tensor(id), {kChannel}).axes[0];
  return view;
}

TensorId Builder::copy(const View& view, Tensor output) {
  const Dim pixels = tensor(view.tensor).pixels();
  const IndexMap map = view.index_map();
  const bool keeps_rows = !pixels.cross && output.rows.ragged && !output.columns.open() &&
                          map.factors[0].extent.ragged && pixels.ragged;
  if ((pixels.open() || output.pixels().open()) && !keeps_rows) {
    fail("it rearranges pixels while the input's size is open.\n  Fix that size with --shape.");
  }
  return append(Copy{map}, {view.tensor}, output);
}

TensorId Builder::in_order(const View& view, int channels) {
  const View plain = scaled(view);
  const Tensor source = tensor(plain.tensor);
  if (source.channels == channels &&
      plain.factors(0, plain.rank()) ==
          view_of(plain.tensor, source, {kRow, kColumn, kChannel}).factors(0, 3)) {
    return plain.tensor;
  }
  return copy(plain, {{element_count(fixed_sizes(plain.shape())) / channels}, {}, channels});
}

View Builder::laid_out_like(const View& view, const View& like) {
  Factors digits;
  Shape extents;
  for (const Factors& axis : like.axes) std::ranges::copy(axis, std::back_inserter(digits));
  for (const Factor& digit : digits) extents.push_back(digit.extent);
  Ints order(digits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](int64_t i) { return std::pair{digits[i].axis, -digits[i].stride}; });
  const View split = reshaped(view, extents).transposed(order);
  View result = like;
  result.tensor = copy(split, tensor(like.tensor));
  result.scale = view.scale;
  return result;
}

View Builder::reshaped(const View& view, const Shape& shape) {
  const auto result = view.reshaped(shape);
  return result ? *result : flattened(view, shape);
}

View Builder::row_major_view(TensorId id, const Shape& shape) const {
  return in_row_major_order(id, tensor(id), shape);
}

View Builder::flattened(const View& view, const Shape& shape) {
  if (shape == view.shape() && product(shape).open()) {
    Ints order(view.rank());
    std::iota(order.begin(), order.end(), 0);
    put_open_first(order, view.rank(), shape);
    const View moved = view.transposed(order);
    if (!std::ranges::is_sorted(order))
      return transposed_back(flattened(moved, moved.shape()), order);
  }
  const Tensor output = row_major_tensor(shape);
  View result = row_major_view(copy(view, output), shape);
  result.scale = view.scale;
  return result;
}

TensorId Builder::grid(const View& view) {
  const View placed = with_channels(view, 2, 3);
  const Shape shape = view.shape();
  const Tensor wanted{shape[0], shape[1], tensor(placed.tensor).channels};
  const bool fits = runs_along(placed.axes[0], kRow) && runs_along(placed.axes[1], kColumn) &&
                    wanted.same_pixels(tensor(placed.tensor));
  return fits ? placed.tensor : copy(placed, wanted);
}

Image Builder::image(const View& view) {
  if (view.rank() != 3 && view.rank() != 4) {
    fail(
        "its input has {} dimensions; only 1-D and 2-D images are supported.\n  Export the model "
        "without it.",
        view.rank());
  }
  if (!view.axes[0].empty()) {
    fail("its input is a fixed batch of {}.\n  Export the model with an open batch size, or 1.",
         to_string(view.shape()[0]));
  }
  note_axes_are_mixed(1, view.rank());
  View nchw = view;
  if (view.rank() == 3) nchw.axes.insert(nchw.axes.begin() + 2, Factors{});
  nchw = with_channels(nchw, 1, 2);
  for (const bool transposed : {false, true}) {
    if (runs_along(nchw.axes[2], transposed ? kColumn : kRow) &&
        runs_along(nchw.axes[3], transposed ? kRow : kColumn)) {
      return {nchw.tensor, transposed};
    }
  }
  const Shape shape = nchw.shape();
  const Tensor output{shape[2], shape[3], static_cast<int>(shape[1].count)};
  return {copy(nchw.transposed({0, 2, 3, 1}), output), false};
}

View Builder::view_of_image(Image image, int rank) const {
  const auto [height, width] = image.oriented<Axis>({kRow, kColumn});
  View view =
      view_of(image.tensor, tensor(image.tensor),
              rank == 4 ? std::vector{kChannel, height, width} : std::vector{kChannel, width});
  view.axes.insert(view.axes.begin(), Factors{});
  return view;
}

}  // namespace ocrc::compiler
