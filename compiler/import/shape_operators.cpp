// Operators that only rearrange elements, and the arithmetic on shapes that steers them.
#include <algorithm>
#include <limits>
#include <numeric>

#include "compiler/error.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

Value reshape(Builder& builder, const Value& value, const Shape& shape) {
  if (const auto* constant = std::get_if<SharedConstant>(&value)) {
    Constant result = **constant;
    result.shape = fixed_sizes(shape);
    return std::make_shared<const Constant>(std::move(result));
  }
  const View view = settle(builder, value);
  if (const auto reshaped = view.reshaped(shape)) return *reshaped;
  return builder.flattened(view, shape);
}

void define_reshaped(const Site& site, const Shape& shape) {
  if (product(shape) != product(site.shape(0))) {
    fail("{} cannot be reshaped to {}.\n  Check the input's size, or fix it with --shape.",
         to_string(site.shape(0)), to_string(shape));
  }
  site.define(reshape(site.builder(), site.value(0), shape));
}

void import_reshape(const Site& site) {
  const Shape old_shape = site.shape(0);
  Shape shape = site.constant(1).integers;
  for (size_t i = 0; i < shape.size() && i < old_shape.size(); ++i) {
    if (shape[i].is(0) && site.node().integer("allowzero", 0) == 0) shape[i] = old_shape[i];
  }
  if (const auto inferred = std::ranges::find(shape, Dim{-1}); inferred != shape.end()) {
    *inferred = {};
    *inferred = divide(product(old_shape), product(shape)).value_or(Dim{-1});
  }
  define_reshaped(site, shape);
}

void import_flatten(const Site& site) {
  const Shape shape = site.shape(0);
  const int64_t axis = site.node().integer("axis", 1);
  const auto split = shape.begin() +
                     (std::cmp_equal(axis, shape.size()) ? axis : resolve_axis(axis, shape.size()));
  define_reshaped(site, {product({shape.begin(), split}), product({split, shape.end()})});
}

void import_squeeze(const Site& site) {
  Shape shape = site.shape(0);
  constexpr Dim kDropped{-1};
  if (const auto axes = site.list("axes", 1)) {
    for (const int64_t axis : *axes) shape[resolve_axis(axis, shape.size())] = kDropped;
  } else {
    std::ranges::replace(shape, Dim{1}, kDropped);
  }
  std::erase(shape, kDropped);
  define_reshaped(site, shape);
}

void import_unsqueeze(const Site& site) {
  Shape shape = site.shape(0);
  Ints axes = site.list("axes", 1).value_or(Ints{});
  for (int64_t& axis : axes) axis = resolve_axis(axis, shape.size() + axes.size());
  std::ranges::sort(axes);
  if (std::ranges::adjacent_find(axes) != axes.end()) fail("an axis is listed twice.");
  for (const int64_t axis : axes) shape.insert(shape.begin() + axis, Dim{});
  define_reshaped(site, shape);
}

void import_transpose(const Site& site) {
  Ints reversed(site.shape(0).size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  const Ints permutation = site.node().integers("perm", reversed);
  if (!std::ranges::is_permutation(permutation, reversed)) fail("\"perm\" is no permutation.");
  if (site.is_constant(0)) return site.define(site.constant(0).transposed(permutation));
  site.define(site.view(0).transposed(permutation));
}

Value slice(Builder& builder, const Value& value, int axis, int64_t start, int64_t count,
            int64_t step) {
  if (const auto* shared = std::get_if<SharedConstant>(&value)) {
    const Constant& constant = **shared;
    Ints shape = constant.shape;
    shape[axis] = count;
    return std::make_shared<const Constant>(constant.gather(shape, [&](Ints position) {
      position[axis] = start + position[axis] * step;
      return flat_index(constant.shape, position);
    }));
  }
  if (count == 0) fail("its result is empty, which is not supported.");
  const View view = settle(builder, value);
  builder.note_axis_is_mixed(view, axis);
  if (const auto sliced = view.sliced(axis, start, count, step)) return *sliced;
  const View ordered = only_channels(view.axes[axis]) ? builder.with_channels(view, axis, axis + 1)
                                                      : builder.flattened(view, view.shape());
  return slice(builder, ordered, axis, start, count, step);
}

int64_t fixed_size(Dim dim) { return fixed_sizes({dim})[0]; }

void import_slice(const Site& site) {
  const Shape shape = site.shape(0);
  const Ints starts = site.list("starts", 1).value_or(Ints{});
  const Ints ends = site.list("ends", 2).value_or(Ints{});
  Ints leading(starts.size());
  std::iota(leading.begin(), leading.end(), 0);
  const Ints axes = site.list("axes", 3).value_or(leading);
  const Ints steps = site.list("steps", 4).value_or(Ints(starts.size(), 1));
  if (ends.size() != starts.size() || axes.size() != starts.size() ||
      steps.size() != starts.size() || std::ranges::count(steps, 0) > 0) {
    fail("its starts, ends, axes and steps do not agree.");
  }
  Value value = site.value(0);
  for (size_t i = 0; i < starts.size(); ++i) {
    if (starts[i] == 0 && steps[i] == 1 && ends[i] >= std::numeric_limits<int32_t>::max()) continue;
    const int axis = resolve_axis(axes[i], shape.size());
    const int64_t size = fixed_size(shape[axis]);
    const int64_t step = std::clamp(steps[i], -size - 1, size + 1);
    const int64_t back = step < 0 ? 1 : 0;
    const auto position = [&](int64_t given, int64_t lowest) {
      return std::min(std::max(given < 0 ? given + size : given, lowest), size - back);
    };
    const int64_t start = position(starts[i], 0);
    const int64_t span = (position(ends[i], -back) - start) * (step < 0 ? -1 : 1);
    value = slice(site.builder(), value, axis, start,
                  ceil_div(std::max<int64_t>(span, 0), std::abs(step)), step);
  }
  site.define(value);
}

void import_split(const Site& site) {
  const Shape shape = site.shape(0);
  const int axis = resolve_axis(site.node().integer("axis", 0), shape.size());
  const int64_t size = fixed_size(shape[axis]);
  const auto parts = std::max<int64_t>(std::ssize(site.node().outputs), 1);
  Ints even(parts, ceil_div(size, parts));
  even.back() = size - even.back() * (parts - 1);
  const Ints sizes = site.list("split", 1).value_or(even);
  if (std::reduce(sizes.begin(), sizes.end()) != size || std::ranges::min(sizes) < 0) {
    fail("its parts do not add up to {}.", size);
  }
  int64_t start = 0;
  for (size_t i = 0; i < sizes.size(); start += sizes[i++]) {
    site.define(slice(site.builder(), site.value(0), axis, start, sizes[i], 1), i);
  }
}

void import_gather(const Site& site) {
  Shape shape = site.shape(0);
  const int axis = resolve_axis(site.node().integer("axis", 0), shape.size());
  Ints indices = site.constant(1).as_ints();
  for (int64_t& index : indices) index = resolve_axis(index, fixed_size(shape[axis]));
  Value picked;
  if (indices.size() == 1) {
    picked = slice(site.builder(), site.value(0), axis, indices[0], 1, 1);
  } else if (site.is_constant(0)) {
    const Constant& data = site.constant(0);
    Ints sizes = data.shape;
    sizes[axis] = std::ssize(indices);
    picked = std::make_shared<const Constant>(data.gather(sizes, [&](Ints position) {
      position[axis] = indices[position[axis]];
      return flat_index(data.shape, position);
    }));
  } else {
    Builder& builder = site.builder();
    const View view = builder.with_channels(site.view(0), axis, axis + 1);
    const Tensor output =
        builder.tensor(view.tensor).with_channels(static_cast<int>(indices.size()));
    const TensorId id =
        builder.append(Select{{indices.begin(), indices.end()}}, {view.tensor}, output);
    picked = builder.replace_channels(view, axis, id);
  }
  const Shape index_shape = site.constant(1).dims();
  shape.insert(shape.erase(shape.begin() + axis), index_shape.begin(), index_shape.end());
  site.define(reshape(site.builder(), picked, shape));
}

Constant concat_constants(const Site& site, int axis) {
  Constant result{site.constant(0).shape, site.constant(0).integer};
  const int64_t outer = element_count({result.shape.begin(), result.shape.begin() + axis});
  result.shape[axis] = 0;
  for (int64_t block = 0; block < std::max<int64_t>(outer, 1); ++block) {
    for (size_t input = 0; input < site.node().inputs.size(); ++input) {
      const Constant& part = site.constant(input);
      if (block == 0) result.shape[axis] += part.shape[axis];
      const size_t run = part.size() / std::max<int64_t>(outer, 1);
      for (size_t i = 0; i < run; ++i) result.append_from(part, block * run + i);
    }
  }
  return result;
}

View concat_views(const Site& site, int axis) {
  Builder& builder = site.builder();
  std::vector<View> parts;
  for (size_t input = 0; input < site.node().inputs.size(); ++input) {
    parts.push_back(builder.with_channels(site.view(input), axis, axis + 1));
    if (!site.is_constant(input)) builder.note_axis_is_mixed(parts.back(), axis);
  }
  const auto pixel_layout = [&](View view) {
    view.axes[axis].clear();
    return view.axes;
  };
  if (!std::ranges::all_of(
          parts, [&](const View& part) { return pixel_layout(part) == pixel_layout(parts[0]); })) {
    Ints swapped(parts[0].rank());
    std::iota(swapped.begin(), swapped.end(), 0);
    std::swap(swapped[axis], swapped.back());
    for (View& part : parts) {
      const View moved = part.transposed(swapped);
      part = builder.flattened(moved, moved.shape()).transposed(swapped);
    }
  }
  std::vector<TensorId> inputs;
  Tensor output = builder.tensor(parts[0].tensor).with_channels(0);
  Select unpadded;
  for (const View& part : parts) {
    inputs.push_back(part.tensor);
    output.channels = round_up(output.channels, kGroupChannels);
    for (int i = 0; i < builder.tensor(part.tensor).channels; ++i) {
      unpadded.sources.push_back(output.channels++);
    }
  }
  TensorId id = builder.append(Concat{}, inputs, output);
  const auto channels = static_cast<int>(unpadded.sources.size());
  if (channels != output.channels) {
    id = builder.append(unpadded, {id}, output.with_channels(channels));
  }
  return builder.replace_channels(parts[0], axis, id);
}

void import_concat(const Site& site) {
  const Shape first = site.shape(0);
  const int axis = resolve_axis(site.node().integer("axis", 1), first.size());
  bool all_constant = true;
  for (size_t input = 0; input < site.node().inputs.size(); ++input) {
    Shape shape = site.shape(input);
    if (shape.size() == first.size()) shape[axis] = first[axis];
    if (shape != first) {
      fail("shapes {} and {} cannot be joined.\n  Check the input's size.", to_string(first),
           to_string(site.shape(input)));
    }
    all_constant = all_constant && site.is_constant(input);
  }
  if (all_constant) return site.define(concat_constants(site, axis));
  site.define(concat_views(site, axis));
}

void import_expand(const Site& site) {
  const Shape shape = broadcast_shape(site.shape(0), site.constant(1).integers);
  if (site.is_constant(0)) return site.define(site.constant(0).broadcast_to(fixed_sizes(shape)));
  site.define(site.view(0).expanded(shape));
}

void import_shape(const Site& site) {
  const Shape shape = site.shape(0);
  const int64_t rank = std::ssize(shape);
  const auto position = [&](int64_t given) {
    return std::clamp<int64_t>(given < 0 ? given + rank : given, 0, rank);
  };
  const int64_t start = position(site.node().integer("start", 0));
  const int64_t end = std::max(start, position(site.node().integer("end", rank)));
  site.define(Constant{{end - start}, true, {}, {shape.begin() + start, shape.begin() + end}});
}

void import_cast(const Site& site) {
  const int64_t type = site.node().integer("to", 0);
  if (!is_float_type(type) && !(is_integer_type(type) && site.is_constant(0))) {
    fail("a cast to type {} is not supported.\n  Keep the network in floating point.", type);
  }
  if (!site.is_constant(0) || site.constant(0).integer == is_integer_type(type)) {
    return site.define(site.value(0));
  }
  const Constant& source = site.constant(0);
  if (source.integer) return site.define(Constant{source.shape, false, source.as_floats()});
  site.define(Constant{source.shape, true, {}, Constant{source.as_ints()}.dims()});
}

void import_constant(const Site& site) {
  if (site.node().numbers.size() != 1) fail("only numeric constants are supported.");
  site.define(Value{site.node().numbers.begin()->second});
}

void import_constant_of_shape(const Site& site) {
  const Constant zero{{}, false, {0}};
  const Constant& value = site.node().has("value") ? *site.node().numbers.at("value") : zero;
  if (value.size() != 1) fail("\"value\" must be one number.");
  site.define(value.gather(site.constant(0).as_ints(), [](const Ints&) { return 0; }));
}

void import_identity(const Site& site) { site.define(site.value(0)); }

void import_dropout(const Site& site) {
  if (site.has(2) && site.scalar(2) != 0) {
    fail("training_mode is not supported.\n  Export the model for inference.");
  }
  import_identity(site);
}

}  // namespace

OperatorTable shape_operators() {
  return {
      {"Cast", import_cast},           {"Concat", import_concat},
      {"Constant", import_constant},   {"ConstantOfShape", import_constant_of_shape},
      {"Dropout", import_dropout},     {"Expand", import_expand},
      {"Flatten", import_flatten},     {"Gather", import_gather},
      {"Identity", import_identity},   {"Reshape", import_reshape},
      {"Shape", import_shape},         {"Slice", import_slice},
      {"Split", import_split},         {"Squeeze", import_squeeze},
      {"Transpose", import_transpose}, {"Unsqueeze", import_unsqueeze},
  };
}

}  // namespace ocrc::compiler
