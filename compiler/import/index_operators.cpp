// Gathers, scatters and their kin.
#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/indexing.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using enum Function;

Shape joined(Shape first, const Shape& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Shape part_of(const Shape& shape, int64_t first, int64_t end) {
  return {shape.begin() + first, shape.begin() + end};
}

// The permutation that moves axes [middle, end) before all the earlier ones.
Ints rotation(int64_t middle, int64_t end, size_t rank) {
  Ints order = axes_from(0, rank);
  std::rotate(order.begin(), order.begin() + middle, order.begin() + end);
  return order;
}

// Where an input of the model is itself the indices, a run checks its values.
void limit_input(const Site& site, int64_t size) {
  const auto* view = std::get_if<View>(&site.value(1));
  if (view == nullptr || site.scope().taken || site.scope().is_in_loop || view->scale != 1) return;
  const Tensor tensor = site.builder().tensor(view->tensor);
  auto* input = site.builder().graph().producer(view->tensor).as<Input>();
  if (input != nullptr && input->type != Type::kFloat && view->covers_pixels(tensor) &&
      view->covers(tensor, kChannel))
    input->table_size = input->table_size == 0 ? size : std::min(input->table_size, size);
}

void import_gather(const Site& site) {
  Builder& builder = site.builder();
  const Shape shape = site.shape(0);
  const Shape index_shape = site.shape(1);
  const int axis = resolve_axis(site.node().integer("axis", 0), shape.size());
  const int64_t size = fixed_sizes({shape[axis]})[0];
  const Shape before = part_of(shape, 0, axis);
  const Shape after = part_of(shape, axis + 1, std::ssize(shape));
  if (site.is_constant(1)) {
    Ints indices = site.constant(1).as_ints();
    for (int64_t& index : indices) index = resolve_index(index, size);
    return site.define(reshape(builder, pick(builder, site.value(0), axis, indices),
                               joined(joined(before, index_shape), after)));
  }
  builder.mixes_only(axis, axis + 1);
  limit_input(site, size);
  const Value table =
      reshape(builder, transpose(builder, site.value(0), rotation(axis, axis + 1, shape.size())),
              {shape[axis], product(joined(before, after))});
  const Shape picked = joined(joined(index_shape, before), after);
  const Value rows =
      reshape(builder, rows_at(builder, table, from_start(Formula(site, 1), size).value), picked);
  site.define(
      transpose(builder, rows,
                rotation(std::ssize(index_shape), std::ssize(index_shape) + axis, picked.size())));
}

int shared_axis(const Site& site) {
  const Shape shape = site.nonempty_shape(0);
  const Shape indices = site.nonempty_shape(1);
  const int axis = resolve_axis(site.node().integer("axis", 0), shape.size());
  bool fits = indices.size() == shape.size();
  for (int i = 0; fits && i < std::ssize(shape); ++i)
    fits =
        i == axis || indices[i] == shape[i] || fixed_sizes({indices[i]}) < fixed_sizes({shape[i]});
  if (!fits) fail("its indices, {}, do not suit data of {}.", to_string(indices), to_string(shape));
  site.builder().mixes_only(axis, axis + 1);
  return axis;
}

Value indices_along(const Site& site, int axis) {
  return from_start(Formula(site, 1), fixed_sizes({site.shape(0)[axis]})[0]).value;
}

void import_gather_elements(const Site& site) {
  const int axis = shared_axis(site);
  const Shape shape = site.shape(1);
  Value values = site.value(0);
  for (int i = 0; i < std::ssize(shape); ++i) {
    if (i != axis && shape[i] != site.shape(0)[i])
      values = slice(site.builder(), values, i, 0, shape[i].count);
  }
  site.define(elements_at(site.builder(), values, indices_along(site, axis), axis));
}

Scatter::Merge merge_of(const Site& site) {
  constexpr std::array<std::string_view, 5> kNames{"none", "add", "mul", "min", "max"};
  return static_cast<Scatter::Merge>(
      std::ranges::find(kNames, site.node().text("reduction", "none")) - kNames.begin());
}

void import_scatter_elements(const Site& site) {
  Builder& builder = site.builder();
  const int axis = shared_axis(site);
  if (site.shape(2) != site.shape(1)) fail("its updates do not suit its indices.");
  std::array operands{indices_along(site, axis), site.value(2)};
  // Indices that cover only a part of the other axes are padded with ones that name nothing.
  for (int i = 0; i < std::ssize(site.shape(0)); ++i) {
    Shape margin = shape_of(builder, operands[0]);
    if (i == axis || margin[i] == site.shape(0)[i]) continue;
    margin[i].count = site.shape(0)[i].count - margin[i].count;
    for (Value& operand : operands)
      operand =
          concatenate(builder, {as_floats(operand), expand(builder, scalar_value(-1), margin)}, i);
  }
  site.define(scattered(builder, site.value(0), operands[0], operands[1], axis, merge_of(site)));
}

// The last axis of input 1 holds positions along the axes of input 0 from `first` on. Returns the
// flat index of each, and sets `end` to the axis after those.
Formula flat_indices(const Site& site, int first, int& end) {
  const Ints sizes = fixed_sizes(site.nonempty_shape(0));
  Shape shape = site.nonempty_shape(1);
  const int last = static_cast<int>(shape.size()) - 1;
  if (first < 0 || last < first || first + fixed_sizes({shape.back()})[0] > std::ssize(sizes))
    fail("its indices, {}, do not suit data of {}.", to_string(shape), to_string(site.shape(0)));
  end = first + static_cast<int>(shape.back().count);
  Ints batches(shape.size(), 1);
  std::copy_n(sizes.begin(), first, batches.begin());
  Formula flat(&site.builder(), constant_value(counting(batches)));
  for (int axis = first; axis < end; ++axis) {
    const Formula along(&site.builder(),
                        slice(site.builder(), site.value(1), last, axis - first, 1));
    flat = flat.then(kMul, integer_value(sizes[axis]))
               .then(kAdd, from_start(along, sizes[axis]).value);
  }
  shape.pop_back();
  return {flat.builder, reshape(site.builder(), flat.value, shape)};
}

void import_gather_nd(const Site& site) {
  Builder& builder = site.builder();
  const Shape shape = site.shape(0);
  const auto first =
      static_cast<int>(std::min<int64_t>(site.node().integer("batch_dims", 0), std::ssize(shape)));
  builder.mixes_only(first, static_cast<int>(shape.size()));
  int end = 0;
  const Value indices = flat_indices(site, first, end).value;
  const Shape rest = part_of(shape, end, std::ssize(shape));
  const Value table =
      reshape(builder, site.value(0), {product(part_of(shape, 0, end)), product(rest)});
  site.define(
      reshape(builder, rows_at(builder, table, indices), joined(shape_of(builder, indices), rest)));
}

void import_scatter_nd(const Site& site) {
  Builder& builder = site.builder();
  const Shape shape = site.shape(0);
  builder.mixes_only(0, static_cast<int>(std::max(shape.size(), site.shape(1).size())));
  if (product(site.shape(1)).is(0)) return site.define(site.value(0));
  int end = 0;
  const Value indices = flat_indices(site, 0, end).value;
  const Dim count = product(shape_of(builder, indices));
  const Dim rows = product(part_of(shape, 0, end));
  const Dim width = product(part_of(shape, end, std::ssize(shape)));
  if (product(site.shape(2)) != count * width) fail("its updates do not suit its indices.");
  const Value data = reshape(builder, site.value(0), {rows, width});
  const Value updates = reshape(builder, site.value(2), {count, width});
  if (as_constant(indices) == nullptr || merge_of(site) != Scatter::Merge::kReplace) {
    const Value spread = expand(builder, reshape(builder, indices, {count, {}}), {count, width});
    return site.define(
        reshape(builder, scattered(builder, data, spread, updates, 0, merge_of(site)), shape));
  }
  // Each row then comes from a known one, of the data or of the updates.
  Ints sources = counting({rows.count}).as_ints();
  int64_t next = rows.count;
  for (const int64_t index : as_constant(indices)->as_ints()) sources[index] = next++;
  const Value both = concatenate(builder, {data, updates}, 0);
  site.define(reshape(builder,
                      as_constant(both) != nullptr
                          ? pick(builder, both, 0, sources)
                          : rows_at(builder, both, constant_value(integers({rows.count}, sources))),
                      shape));
}

void import_one_hot(const Site& site) {
  Builder& builder = site.builder();
  builder.mixes_only(0, 0);
  const Shape shape = joined(site.nonempty_shape(0), {Dim{}});
  const auto depth = static_cast<int64_t>(std::clamp(site.scalar(1), 0.0F, kMostExact));
  if (depth == 0 || site.shape(2) != Shape{{2}}) fail("its depth or its values are invalid.");
  const int axis = resolve_axis(site.node().integer("axis", -1), shape.size());
  const int last = static_cast<int>(shape.size()) - 1;
  Formula index(&builder,
                builder.with_channels(settle(builder, reshape(builder, site.value(0), shape)), last,
                                      last + 1));
  if (site.type(0) == Type::kFloat) index = index.then(kTrunc);
  const Formula hot = from_start(index, depth).then(kEqual, constant_value(counting({depth})));
  const auto level = [&](int64_t which) { return slice(builder, site.value(2), 0, which, 1); };
  Ints order = axes_from(0, shape.size());
  std::rotate(order.begin() + axis, order.end() - 1, order.end());
  site.define_as(site.type(2), transpose(builder, hot.chooses(level(1), level(0)).value, order));
}

void import_reverse_sequence(const Site& site) {
  Builder& builder = site.builder();
  const Shape shape = site.nonempty_shape(0);
  const auto time = static_cast<int>(site.node().integer("time_axis", 0));
  if (shape.size() < 2 || time + site.node().integer("batch_axis", 1) != 1 ||
      site.shape(1) != Shape{shape[1 - time]})
    fail("its axes or its lengths do not suit an input of {}.", to_string(shape));
  builder.mixes_only(time, time + 1);
  if (site.is_constant(1) && site.sizes(1) == Shape(site.constant(1).size(), shape[time]))
    return site.define(reversed(builder, site.value(0), time));
  const Ints sides = fixed_sizes(part_of(shape, 0, 2));
  Ints of_steps{1, 1};
  of_steps[time] = sides[time];
  Shape of_lengths(2);
  of_lengths[1 - time] = shape[1 - time];
  const Formula step(&builder, constant_value(counting(of_steps)));
  const Formula length = Formula(&builder, reshape(builder, site.value(1), of_lengths))
                             .then(kMin, integer_value(sides[time]));
  const Formula move = length.then(kSub, step.then(kMul, 2).then(kAdd, 1).value)
                           .then(kKeep, step.then(kLess, length.value).value);
  const Formula rows = move.then(kMul, integer_value(time == 0 ? sides[1] : 1))
                           .then(kAdd, constant_value(counting(sides)));
  const Value table = reshape(builder, site.value(0),
                              {shape[0] * shape[1], product(part_of(shape, 2, std::ssize(shape)))});
  site.define(reshape(builder, rows_at(builder, table, rows.value), shape));
}

}  // namespace

OperatorTable index_operators() {
  using enum Operator::Kind;
  constexpr std::string_view kFixed = "Fixed sizes along the axes that are indexed.";
  return {
      {"Gather",
       {import_gather, "axis", "With indices that are not constant, data of fixed sizes."}},
      {"GatherElements", {import_gather_elements, "axis", kFixed, kFolded}},
      {"GatherND", {import_gather_nd, "batch_dims", "Data of fixed sizes.", kFolded}},
      {"OneHot", {import_one_hot, "axis", "A constant depth.", kFolded}},
      {"ReverseSequence",
       {import_reverse_sequence, "batch_axis=0|1 time_axis=0|1", "Fixed sizes, or whole sequences.",
        kFolded}},
      {"ScatterElements",
       {import_scatter_elements, "axis reduction=add|max|min|mul|none", kFixed, kFolded}},
      {"ScatterND", {import_scatter_nd, "reduction=add|max|min|mul|none", "Fixed sizes.", kFolded}},
  };
}

}  // namespace ocrc::compiler
