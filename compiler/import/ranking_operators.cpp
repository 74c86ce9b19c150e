// The operators that find the best elements, or all that pass a test.
#include <algorithm>
#include <limits>

#include "compiler/error.h"
#include "compiler/import/indexing.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

using enum Function;
using Kind = AcrossChannels::Kind;

int ranked_axis(const Site& site, int64_t otherwise) {
  const int axis =
      resolve_axis(site.node().integer("axis", otherwise), site.nonempty_shape(0).size());
  site.builder().mixes_only(axis, axis + 1);
  return axis;
}

// Those that equal the largest bid with their places, and the highest bid wins.
auto extreme(float sign) {
  return [=](const Site& site) {
    Builder& builder = site.builder();
    const int axis = ranked_axis(site, 0);
    const Formula x =
        Formula(&builder, builder.with_channels(site.view(0), axis, axis + 1)).then(kMul, sign);
    Shape shape = site.shape(0);
    Ints along(shape.size(), 1);
    along[axis] = shape[axis].count;
    const bool last_wins = site.node().integer("select_last_index", 0) != 0;
    const auto bid_of = [&](const Formula& place) {
      return last_wins ? place : place.then(kMul, -1).then(kAdd, integer_value(along[axis] - 1));
    };
    const Formula bids = bid_of({&builder, constant_value(counting(along))});
    const Formula is_best = x.then(kEqual, reduce(builder, x.value, Kind::kMax, {axis}));
    const Value index = bid_of({&builder, reduce(builder, is_best.then(kMul, bids.value).value,
                                                 Kind::kMax, {axis})})
                            .value;
    shape[axis] = {};
    if (site.node().integer("keepdims", 1) == 0) shape.erase(shape.begin() + axis);
    site.define_as(Type::kInt64, reshape(builder, index, shape));
  };
}

void import_top_k(const Site& site) {
  Builder& builder = site.builder();
  const int axis = ranked_axis(site, -1);
  const Ints count = site.list("k", 1).value_or(Ints{});
  const View values = builder.with_channels(site.view(0), axis, axis + 1);
  if (count.size() != 1 || count[0] < 1 || count[0] > builder.tensor(values.tensor).channels)
    fail("k does not suit an input of {}.", to_string(site.shape(0)));
  const float sign = site.node().integer("largest", 1) != 0 ? 1 : -1;
  const Value indices =
      top_indices(builder, Formula(&builder, values).then(kMul, sign).value, axis, count[0]);
  site.define(elements_at(builder, values, indices, axis));
  if (site.wants(1)) site.define_as(Type::kInt64, indices, 1);
}

// The elements of a tensor that are not zero, in row-major order.
struct Found {
  Formula places;  // flat indices: those of the zeros follow
  Value count;
};

Found find_non_zero(Builder& builder, const Value& value) {
  const int64_t size = element_count(fixed_sizes(shape_of(builder, value)));
  const Value flags =
      Formula(&builder, reshape(builder, value, {{size}})).negation().negation().value;
  return {{&builder, top_indices(builder, flags, 0, size)},
          reduce(builder, flags, Kind::kSum, {0})};
}

// A list for each axis, as the rows of a matrix.
std::vector<Value> coordinates(Formula places, const Ints& sizes) {
  std::vector<Value> rows(sizes.size());
  const Shape row{{}, {element_count(sizes)}};
  for (size_t axis = sizes.size(); axis-- > 0;) {
    const auto size = static_cast<float>(sizes[axis]);
    rows[axis] = reshape(*places.builder, places.modulo(size).value, row);
    places = places.then(kAdd, 0.5F).then(kDiv, size).then(kFloor);
  }
  return rows;
}

void import_non_zero(const Site& site) {
  Builder& builder = site.builder();
  const Ints sizes = fixed_sizes(site.nonempty_shape(0));
  if (sizes.empty()) fail("its input must not be a scalar.");
  builder.mixes_only(0, static_cast<int>(sizes.size()));
  const Found found = find_non_zero(builder, site.value(0));
  site.define_as(Type::kInt64, concatenate(builder, coordinates(found.places, sizes), 0));
  site.count_along(1, found.count);
}

// As [least y, least x, most y, most x], or with x first.
Value corners_of(const Site& site) {
  Builder& builder = site.builder();
  const Formula first(&builder, pick(builder, site.value(0), 2, {0, 1, 0, 1}));
  const Formula second(&builder, pick(builder, site.value(0), 2, {2, 3, 2, 3}));
  const Value sides = constant_value({{4}, false, {-1, -1, 1, 1}});
  if (site.node().integer("center_point_box", 0) != 0)
    return second.then(kMul, 0.5F).then(kMul, sides).then(kAdd, first.value).value;
  return first.then(kMul, sides).then(kMax, second.then(kMul, sides).value).then(kMul, sides).value;
}

void import_suppression(const Site& site) {
  Builder& builder = site.builder();
  builder.mixes_only(0, 3);
  Ints sizes = fixed_sizes(site.nonempty_shape(1));
  if (sizes.size() != 3 || site.shape(0) != Shape{{sizes[0]}, {sizes[2]}, {4}})
    fail("its boxes, {}, do not suit scores of {}.", to_string(site.shape(0)),
         to_string(site.shape(1)));
  sizes[2] = static_cast<int64_t>(
      std::clamp(site.has(2) ? site.scalar(2) : 0, 0.0F, static_cast<float>(sizes[2])));
  if (sizes[2] == 0) return site.define_as(Type::kInt64, constant_value({{0, 3}}));
  const auto limit = [&](size_t input, float otherwise) {
    if (site.has(input) && !product(site.shape(input)).is(1))
      fail("a threshold must be one number.");
    return reshape(builder, site.has(input) ? site.value(input) : scalar_value(otherwise),
                   Shape(3));
  };
  const Value limits =
      concatenate(builder, {limit(3, 0), limit(4, std::numeric_limits<float>::lowest())}, 2);
  const std::vector inputs{builder.grid(settle(builder, corners_of(site))),
                           builder.grid(site.view(1)), builder.grid(settle(builder, limits))};
  const Tensor tensor{{sizes[0]}, {sizes[1]}, static_cast<int>(sizes[2])};
  const View kept = builder.row_major_view(builder.append(Suppress{}, inputs, tensor),
                                           {{}, {element_count(sizes)}});
  const Found found = find_non_zero(builder, kept);
  std::vector<Value> rows = coordinates(found.places, sizes);
  const Value boxes =
      elements_at(builder, kept, reshape(builder, found.places.value, kept.shape()), 1);
  rows[2] = Formula(&builder, boxes).then(kSub, 1).then(kMax, 0).value;
  site.define_as(Type::kInt64, transpose(builder, concatenate(builder, rows, 0), {1, 0}));
  site.count_along(0, found.count);
}

}  // namespace

OperatorTable ranking_operators() {
  using enum Operator::Kind;
  return {
      {"ArgMax", {extreme(1), "axis keepdims select_last_index", "", kFolded}},
      {"ArgMin", {extreme(-1), "axis keepdims select_last_index", "", kFolded}},
      {"NonMaxSuppression",
       {import_suppression, "center_point_box",
        "Fixed sizes, and a constant limit on the boxes of a class.", kFolded}},
      {"NonZero", {import_non_zero, "", "Fixed sizes.", kFolded}},
      {"TopK", {import_top_k, "axis k largest sorted", "A constant k.", kFolded}},
  };
}

}  // namespace ocrc::compiler
