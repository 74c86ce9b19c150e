// Operators that only rearrange elements.
#include <algorithm>
#include <limits>
#include <numeric>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

void define_reshaped(const Site& site, const Shape& shape) {
  if (product(shape) != product(site.shape(0)) ||
      std::ranges::any_of(shape, [](Dim dim) { return dim.count < 0; })) {
    fail("{} cannot be reshaped to {}.\n  Check the input's size, or fix it with --shape.",
         to_string(site.shape(0)), to_string(shape));
  }
  site.define(reshape(site.builder(), site.value(0), shape));
}

void import_reshape(const Site& site) {
  const Shape old_shape = site.shape(0);
  Shape shape = site.sizes(1);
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
  axes = resolve_axes(axes, shape.size() + axes.size());
  std::ranges::sort(axes);
  for (const int64_t axis : axes) shape.insert(shape.begin() + axis, Dim{});
  define_reshaped(site, shape);
}

void import_transpose(const Site& site) {
  Ints reversed(site.shape(0).size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  const Ints permutation = site.node().integers("perm", reversed);
  if (!std::ranges::is_permutation(permutation, reversed)) fail("\"perm\" is no permutation.");
  site.define(transpose(site.builder(), site.value(0), permutation));
}

int64_t fixed_size(Dim dim) { return fixed_sizes({dim})[0]; }

// The axis's true length, if that is known only at run time.
std::optional<Value> count_of(const Site& site, int axis) {
  for (const auto& [trail, along] : site.known(0).axes) {
    if (trail == kItems || along.axis != axis) continue;
    const Count& count = site.scope().counts.at(trail);
    if (site.shape(0)[axis].is(count.most)) return reshape(site.builder(), count.value, {});
  }
  return std::nullopt;
}

void import_slice(const Site& site) {
  using enum Function;
  constexpr int64_t kFar = std::numeric_limits<int32_t>::max();
  Builder& builder = site.builder();
  const Shape shape = site.shape(0);
  const Ints starts = site.list("starts", 1).value_or(Ints{});
  const bool computes_ends = site.has(2) && !site.is_constant(2);
  const Ints ends = computes_ends ? Ints(element_count(fixed_sizes(site.shape(2))), kFar)
                                  : site.list("ends", 2).value_or(Ints{});
  const Ints axes =
      resolve_axes(site.list("axes", 3).value_or(axes_from(0, starts.size())), shape.size());
  const Ints steps = site.list("steps", 4).value_or(Ints(starts.size(), 1));
  if (ends.size() != starts.size() || axes.size() != starts.size() ||
      steps.size() != starts.size() || std::ranges::count(steps, 0) > 0) {
    fail("its starts, ends, axes and steps do not agree.");
  }
  Value value = site.value(0);
  std::map<int, Value> counts;
  for (size_t i = 0; i < starts.size(); ++i) {
    const auto axis = static_cast<int>(axes[i]);
    if (starts[i] == 0 && steps[i] == 1 && ends[i] >= kFar && !computes_ends) continue;
    if (starts[i] == -1 && steps[i] == -1 && ends[i] <= -kFar && shape[axis].open()) {
      value = reversed(builder, value, axis);
      continue;
    }
    const int64_t size = fixed_size(shape[axis]);
    const int64_t step = std::clamp(steps[i], -size - 1, size + 1);
    const int64_t back = step < 0 ? 1 : 0;
    const auto position = [&](int64_t given, int64_t lowest) {
      return std::min(std::max(given < 0 ? given + size : given, lowest), size - back);
    };
    const int64_t start = position(starts[i], 0);
    const int64_t span = (position(ends[i], -back) - start) * (step < 0 ? -1 : 1);
    value = slice(builder, value, axis, start, ceil_div(std::max<int64_t>(span, 0), std::abs(step)),
                  step);
    const std::optional<Value> counted = count_of(site, axis);
    if (computes_ends && step != 1)
      fail("its end is computed, and its step is not 1.\n  Make the end a constant.");
    if ((!computes_ends && !counted) || step != 1 || (counted && starts[i] < 0)) continue;
    const Value length = counted.value_or(integer_value(size));
    const Formula end(&builder,
                      computes_ends
                          ? slice(builder, reshape(builder, site.value(2), {{std::ssize(ends)}}), 0,
                                  static_cast<int64_t>(i), 1)
                          : integer_value(ends[i]));
    const Formula from_start = end.then(kLess, 0).then(kMul, length).then(kAdd, end.value);
    counts[axis] =
        from_start.then(kMin, length).then(kSub, integer_value(start)).then(kMax, 0).value;
  }
  site.define(counts.empty() ? value : settle(builder, value));
  for (const auto& [axis, count] : counts) site.count_along(axis, count);
}

void import_split(const Site& site) {
  const Shape shape = site.shape(0);
  const int axis = resolve_axis(site.node().integer("axis", 0), shape.size());
  const int64_t size = fixed_size(shape[axis]);
  const auto parts = std::max<int64_t>(std::ssize(site.node().outputs), 1);
  Ints even(parts, ceil_div(size, parts));
  even.back() = size - even.back() * (parts - 1);
  const Ints sizes = site.list("split", 1).value_or(even);
  if (std::ranges::any_of(sizes, [&](int64_t part) { return part < 0 || part > size; }) ||
      std::reduce(sizes.begin(), sizes.end()) != size) {
    fail("its parts do not add up to {}.", size);
  }
  int64_t start = 0;
  for (size_t i = 0; i < sizes.size(); start += sizes[i++]) {
    site.define(slice(site.builder(), site.value(0), axis, start, sizes[i]), i);
  }
}

void import_concat(const Site& site) {
  const Shape first = site.shape(0);
  const int axis = resolve_axis(site.node().integer("axis", 1), first.size());
  std::vector<Value> parts;
  for (size_t input = 0; input < site.node().inputs.size(); ++input) {
    Shape shape = site.shape(input);
    if (shape.size() == first.size()) shape[axis] = first[axis];
    if (shape != first) {
      fail("shapes {} and {} cannot be joined.\n  Check the input's size.", to_string(first),
           to_string(site.shape(input)));
    }
    parts.push_back(site.value(input));
  }
  site.define(concatenate(site.builder(), std::move(parts), axis));
}

void import_expand(const Site& site) {
  const Shape shape = broadcast_shape(site.shape(0), site.sizes(1));
  if (std::ranges::any_of(shape, [](Dim dim) { return dim.count < 0; }))
    fail("a size is negative.");
  site.define(expand(site.builder(), site.value(0), shape));
}

void import_tile(const Site& site) {
  Builder& builder = site.builder();
  Shape shape = site.shape(0);
  const Shape repeats = site.sizes(1);
  if (repeats.size() != shape.size() ||
      std::ranges::any_of(repeats, [](Dim dim) { return dim.count < 1; })) {
    fail("it needs a positive count for each axis.");
  }
  Shape spaced;
  Shape repeated;
  for (size_t i = 0; i < shape.size(); ++i) {
    spaced.insert(spaced.end(), {Dim{}, shape[i]});
    repeated.insert(repeated.end(), {repeats[i], shape[i]});
    shape[i] = shape[i] * repeats[i];
  }
  site.define(
      reshape(builder, expand(builder, reshape(builder, site.value(0), spaced), repeated), shape));
}

int block_size(const Site& site) {
  const int64_t size = site.node().integer("blocksize", 0);
  if (size < 1 || size > 1024) fail("blocksize {} is out of range.", size);
  return static_cast<int>(size);
}

// For each channel of a block as Reblock has it, the channel that ONNX has it in.
std::vector<int> block_channels(const Site& site, const Image& image, int depth) {
  const int size = block_size(site);
  const bool depth_first = site.node().text("mode", "DCR") == "CRD";
  std::vector<int> channels;
  for_each_position({size, size, depth}, [&](const Ints& at) {
    const auto [down, across] = image.oriented(std::array{at[0], at[1]});
    const int64_t phase = down * size + across;
    channels.push_back(
        static_cast<int>(depth_first ? at[2] * size * size + phase : phase * depth + at[2]));
  });
  return channels;
}

void import_depth_to_space(const Site& site) {
  Builder& builder = site.builder();
  const Image image = builder.image(site.view(0));
  const Tensor input = builder.tensor(image.tensor);
  const int size = block_size(site);
  if (input.channels % (size * size) != 0) fail("blocksize {} does not suit its channels.", size);
  const int depth = input.channels / (size * size);
  const TensorId id =
      builder.append(Reblock{{size, size}, {1, 1}},
                     {builder.select(image.tensor, block_channels(site, image, depth))},
                     {input.rows * Dim{size}, input.columns * Dim{size}, depth});
  site.define(builder.view_of_image({id, image.transposed}, 4));
}

void import_space_to_depth(const Site& site) {
  Builder& builder = site.builder();
  const Image image = builder.image(site.view(0));
  const Tensor input = builder.tensor(image.tensor);
  const int size = block_size(site);
  const auto rows = divide(input.rows, {size});
  const auto columns = divide(input.columns, {size});
  if (!rows || !columns) {
    if (input.pixels().open()) throw GranuleTooSmall{formatted("its blocksize is {}", size)};
    fail("blocksize {} does not divide its input's size.\n  Check the input's size.", size);
  }
  const std::vector<int> places = block_channels(site, image, input.channels);
  std::vector<int> sources(places.size());
  for (size_t i = 0; i < places.size(); ++i) sources[places[i]] = static_cast<int>(i);
  const TensorId id = builder.append(Reblock{{1, 1}, {size, size}}, {image.tensor},
                                     {*rows, *columns, static_cast<int>(places.size())});
  site.define(builder.view_of_image({builder.select(id, sources), image.transposed}, 4));
}

// The position inside an axis that a position outside it repeats.
int64_t repeated_position(const std::string& mode, int64_t position, int64_t size) {
  if (mode == "edge" || size == 1) return std::clamp<int64_t>(position, 0, size - 1);
  const int64_t period = mode == "wrap" ? size : 2 * size - 2;
  const int64_t phase = position - floor_div(position, period) * period;
  return phase < size ? phase : period - phase;
}

Value pad_axis(const Site& site, const Value& value, int axis, int64_t before, int64_t after) {
  Builder& builder = site.builder();
  Shape shape = shape_of(builder, value);
  if (const std::string mode = site.node().text("mode", "constant"); mode != "constant") {
    const int64_t size = fixed_size(shape[axis]);
    if (size == 0) fail("an empty axis has nothing to repeat.");
    Ints indices;
    for (int64_t i = -before; i < size + after; ++i) {
      indices.push_back(repeated_position(mode, i, size));
    }
    return pick(builder, value, axis, indices);
  }
  const bool integers = as_constant(value) != nullptr && as_constant(value)->integer;
  const Value zero =
      integers ? constant_value({{}, true, {}, {{0}}}) : scalar_value(site.node().real("value", 0));
  if (site.has(2) && site.constant(2).size() != 1) fail("its value must be one number.");
  const Value filler = site.has(2) ? reshape(builder, site.value(2), {}) : zero;
  const auto margin = [&](int64_t size) {
    shape[axis] = {size};
    return expand(builder, filler, shape);
  };
  return concatenate(builder, {margin(before), value, margin(after)}, axis);
}

// Before each axis, then after each.
Ints pads_of(const Site& site, size_t rank) {
  constexpr int64_t kLargest = 1 << 16;
  const Ints given = site.list("pads", 1).value_or(Ints{});
  const Ints axes = resolve_axes(site.list("axes", 3).value_or(axes_from(0, rank)), rank);
  if (given.size() != 2 * axes.size()) fail("\"pads\" needs two numbers for each axis.");
  Ints pads(2 * rank);
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i] < -kLargest || given[i] > kLargest) fail("a pad of {} is out of range.", given[i]);
    pads[i / axes.size() * rank + axes[i % axes.size()]] = given[i];
  }
  return pads;
}

void import_pad(const Site& site) {
  const Shape shape = site.shape(0);
  const int rank = static_cast<int>(shape.size());
  Ints pads = pads_of(site, rank);
  Value value = site.value(0);
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t before = std::min<int64_t>(pads[axis], 0);
    const int64_t after = std::min<int64_t>(pads[rank + axis], 0);
    if (before + after == 0) continue;
    const int64_t left = fixed_size(shape[axis]) + before + after;
    if (left < 0) fail("\"pads\" removes more than there is.");
    // The result is then a constant, whose items nothing follows.
    if (left == 0) site.builder().note_axes_are_mixed(0, rank);
    value = slice(site.builder(), value, axis, -before, left);
    pads[axis] -= before;
    pads[rank + axis] -= after;
  }
  const auto pads_axis = [&](int axis) { return pads[axis] + pads[rank + axis] > 0; };
  const bool zeros = site.node().text("mode", "constant") == "constant" &&
                     (site.has(2) ? site.scalar(2) : site.node().real("value", 0)) == 0;
  if (zeros && as_constant(value) == nullptr && (rank == 3 || rank == 4) && shape[0].is(1) &&
      !pads_axis(0) && !pads_axis(1) && (pads_axis(2) || pads_axis(rank - 1))) {
    const auto pair = [&](int first) {
      return Pair{static_cast<int>(pads[first + rank - 2]),
                  static_cast<int>(pads[first + rank - 1])};
    };
    return site.define(Padded{settle(site.builder(), value), pair(0), pair(rank)});
  }
  for (int axis = 0; axis < rank; ++axis) {
    if (pads_axis(axis)) value = pad_axis(site, value, axis, pads[axis], pads[rank + axis]);
  }
  site.define(value);
}

void import_identity(const Site& site) { site.define(site.value(0)); }

void import_dropout(const Site& site) {
  if (site.has(2) && site.scalar(2) != 0) {
    fail("training_mode is not supported.\n  Export the model for inference.");
  }
  import_identity(site);
  // The mask was floating point before opset 10.
  const Value kept = site.opset() < 10 ? scalar_value(1) : constant_value({{}, true, {}, {{1}}});
  if (site.wants(1))
    site.define_as(site.opset() < 10 ? Type::kFloat : Type::kBool,
                   expand(site.builder(), kept, site.shape(0)), 1);
}

}  // namespace

OperatorTable shape_operators() {
  return {
      {"Concat", {import_concat, "axis"}},
      {"DepthToSpace", {import_depth_to_space, "blocksize mode=DCR|CRD", "An image."}},
      {"Dropout", {import_dropout, "ratio seed", "Inference only."}},
      {"Expand", {import_expand}},
      {"Flatten", {import_flatten, "axis"}},
      {"Identity", {import_identity}},
      {"Pad",
       {import_pad, "mode=constant|edge|reflect|wrap pads value",
        "Zeros around an image cost nothing before a window. Anything else needs fixed sizes."}},
      {"Reshape", {import_reshape, "allowzero"}},
      {"Slice",
       {import_slice, "axes ends starts",
        "Constant starts and steps. An end may be computed, with a step of 1."}},
      {"SpaceToDepth", {import_space_to_depth, "blocksize mode=DCR|CRD", "An image."}},
      {"Split", {import_split, "axis num_outputs split"}},
      {"Squeeze", {import_squeeze, "axes"}},
      {"Tile", {import_tile}},
      {"Transpose", {import_transpose, "perm"}},
      {"Unsqueeze", {import_unsqueeze, "axes"}},
  };
}

}  // namespace ocrc::compiler
