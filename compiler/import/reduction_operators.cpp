// Reductions and Softmax.
#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/products.h"
#include "compiler/import/rearrange.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

using enum Function;
using Kind = AcrossChannels::Kind;

constexpr int kWidestPool = 64;

// Reduces one value over the given axes, which stay.
using Reducer = std::function<Formula(const Formula& x, const Ints& axes)>;

Formula folded(Formula x, Function function, const Ints& axes) {
  for (const int64_t axis : axes) {
    const int64_t size = as_constant(x.value)->shape[axis];
    const auto layer = [&, whole = x.value](int64_t index) {
      return slice(*x.builder, whole, static_cast<int>(axis), index, 1);
    };
    x.value = layer(0);
    for (int64_t index = 1; index < size; ++index) x = x.then(function, layer(index));
  }
  return x;
}

bool is_integer(const Formula& x) {
  return as_constant(x.value) != nullptr && as_constant(x.value)->integer;
}

Formula reduced(const Formula& x, Kind kind, const Ints& axes) {
  if (axes.empty()) return x;
  if (!is_integer(x) || kind == Kind::kMean)
    return {x.builder, reduce(*x.builder, x.value, kind, axes)};
  return folded(x, kind == Kind::kMax ? kMax : kAdd, axes);
}

Formula sum(const Formula& x, const Ints& axes) { return reduced(x, Kind::kSum, axes); }
Formula mean(const Formula& x, const Ints& axes) { return reduced(x, Kind::kMean, axes); }
Formula maximum(const Formula& x, const Ints& axes) { return reduced(x, Kind::kMax, axes); }

Formula minimum(const Formula& x, const Ints& axes) {
  return maximum(x.then(kMul, -1), axes).then(kMul, -1);
}

Formula sum_of_magnitudes(const Formula& x, const Ints& axes) { return sum(x.then(kAbs), axes); }
Formula sum_of_squares(const Formula& x, const Ints& axes) { return sum(x.then(kPow, 2), axes); }

Formula length(const Formula& x, const Ints& axes) { return sum_of_squares(x, axes).then(kSqrt); }

Formula product_of(const Formula& x, const Ints& axes) {
  if (as_constant(x.value) == nullptr) {
    fail("its input must be a constant.\n  Export it as Log, ReduceSum and Exp.");
  }
  return folded(x, kMul, axes);
}

auto reduction(const Reducer& reducer) {
  return [=](const Site& site) {
    Shape shape = site.nonempty_shape(0);
    Ints axes = site.list("axes", 1).value_or(Ints{});
    if (axes.empty() && site.node().integer("noop_with_empty_axes", 0) == 0) {
      axes = axes_from(0, shape.size());
    }
    for (int64_t& axis : axes) axis = resolve_axis(axis, shape.size());
    Value result = reducer(Formula(site), axes).value;
    // A mean or a length of integers is cut to one.
    if (site.type(0) != Type::kFloat && as_constant(result) == nullptr &&
        (site.node().type == "ReduceMean" || site.node().type == "ReduceL2"))
      result = Formula(&site.builder(), result).truncated().value;
    if (site.node().integer("keepdims", 1) != 0) return site.define(result);
    for (const int64_t axis : axes) shape[axis] = {0};
    std::erase(shape, Dim{0});
    site.define(reshape(site.builder(), result, shape));
  };
}

auto global_pool(const Reducer& reducer) {
  return [=](const Site& site) {
    site.define(reducer(Formula(site), axes_from(2, site.nonempty_shape(0).size())).value);
  };
}

// Before opset 13 it spans every axis from the given one on.
std::pair<int, int> softmax_axes(const Site& site) {
  const bool one_axis = site.opset() >= 13;
  const auto rank = static_cast<int>(site.shape(0).size());
  const int axis = resolve_axis(site.node().integer("axis", one_axis ? -1 : 1), rank);
  return {axis, one_axis ? axis + 1 : rank};
}

void import_softmax(const Site& site) {
  const auto [first, last] = softmax_axes(site);
  site.define(softmax(site.builder(), site.value(0), first, last));
}

void import_log_softmax(const Site& site) {
  const auto [first, last] = softmax_axes(site);
  const Ints axes = axes_from(first, last);
  const Formula x(&site.builder(), site.builder().with_channels(site.view(0), first, last));
  const Formula shifted = x.then(kSub, maximum(x, axes).value);
  site.define(shifted.then(kSub, sum(shifted.then(kExp), axes).then(kLog).value).value);
}

// As a product with a triangle of ones.
void import_cumulative_sum(const Site& site) {
  Builder& builder = site.builder();
  const Shape shape = site.nonempty_shape(0);
  const int axis = resolve_axis(static_cast<int64_t>(site.scalar(1)), shape.size());
  builder.mixes_only(axis, axis + 1);
  const int64_t size = fixed_sizes({shape[axis]})[0];
  const int64_t sign = site.node().integer("reverse", 0) != 0 ? -1 : 1;
  const int64_t least = site.node().integer("exclusive", 0) != 0 ? 1 : 0;
  const Constant triangle = counting({2}).gather(
      {size, size}, [&](const Ints& at) { return sign * (at[1] - at[0]) >= least ? 1 : 0; });
  const Ints order = swapping(axis, static_cast<int>(shape.size()) - 1, shape.size());
  site.define(transpose(
      builder,
      multiply(builder, transpose(builder, site.value(0), order), constant_value(triangle)),
      order));
}

// Over each pixel's channels if asked, then each row, then the rows: no thread has much to do.
TensorId largest(Builder& builder, TensorId id, bool of_channels) {
  if (of_channels)
    id = builder.append(AcrossChannels{Kind::kMax}, {id}, builder.tensor(id).with_channels(1));
  const Tensor source = builder.tensor(id);
  if (!source.columns.is(1))
    id = builder.append(Largest{}, {id}, {source.rows, {}, source.channels});
  return source.rows.is(1) ? id : builder.append(Largest{}, {id}, {{}, {}, source.channels});
}

}  // namespace

View reduce(Builder& builder, const Value& value, Kind kind, const Ints& axes) {
  const View view = builder.whole(settle(builder, value));
  std::vector<bool> gone(view.rank());
  for (const int64_t axis : axes) {
    builder.note_axes_are_mixed(static_cast<int>(axis), static_cast<int>(axis) + 1);
    gone[axis] = true;
  }

  Ints order = axes_from(0, view.rank());
  const auto tail = std::ranges::stable_partition(order, [&](int64_t axis) { return !gone[axis]; });
  const int kept = view.rank() - static_cast<int>(tail.size());
  const Tensor source = builder.tensor(view.tensor);
  View moved = view.transposed(order);
  const Factors staying = moved.factors(0, kept);
  const Factors going = moved.factors(kept, view.rank());
  const bool over_pixels = only_channels(staying) && only_pixels(going);
  if (kind == Kind::kMax && (over_pixels || staying.empty())) {
    moved.tensor = largest(builder, view.tensor, !over_pixels);
  } else if (kind != Kind::kSum && !over_pixels && !source.columns.open() &&
             going == Factors{{source.columns, kColumn}} && source.columns.count <= kWidestPool) {
    const Pool pool{{.size = {1, static_cast<int>(source.columns.count)}}, kind != Kind::kMax};
    moved.tensor = builder.append(pool, {view.tensor}, {source.rows, {}, source.channels});
  } else if ((kind == Kind::kMean || (kind == Kind::kSum && !source.pixels().open())) &&
             over_pixels) {
    moved.tensor = builder.append(Mean{}, {view.tensor}, {{}, {}, source.channels});
    if (kind == Kind::kSum) moved.scale = static_cast<float>(source.pixels().count);
  } else {
    moved = builder.with_channels(moved, kept, view.rank());
    moved.tensor = builder.append(AcrossChannels{kind}, {moved.tensor},
                                  builder.tensor(moved.tensor).with_channels(1));
  }
  moved.axes.resize(kept);
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (gone[axis]) moved.axes.insert(moved.axes.begin() + axis, Factors{});
  }
  return moved;
}

View normalise(Builder& builder, const View& view, int first, int last, AcrossChannels operation) {
  builder.note_axes_are_mixed(first, last);
  View result = builder.with_channels(view, first, last);
  result.tensor = builder.append(operation, {result.tensor}, builder.tensor(result.tensor));
  return result;
}

Value softmax(Builder& builder, const Value& value, int first, int last) {
  if (const auto* pending = std::get_if<Product>(&value);
      pending != nullptr && !pending->softmax && first == pending->left.rank() - 1) {
    builder.note_axes_are_mixed(first, last);
    Product product = *pending;
    product.softmax = true;
    return product;
  }
  return normalise(builder, settle(builder, value), first, last, {Kind::kSoftmax});
}

OperatorTable reduction_operators() {
  constexpr const char* kAttributes = "axes keepdims noop_with_empty_axes";
  return {
      {"CumSum",
       {import_cumulative_sum, "exclusive reverse", "A constant axis, of a fixed size up to 4,096.",
        Operator::Kind::kFolded}},
      {"GlobalAveragePool", {global_pool(mean)}},
      {"GlobalMaxPool", {global_pool(maximum)}},
      {"LogSoftmax", {import_log_softmax, "axis"}},
      {"ReduceL1", {reduction(sum_of_magnitudes), kAttributes}},
      {"ReduceL2", {reduction(length), kAttributes}},
      {"ReduceMax", {reduction(maximum), kAttributes}},
      {"ReduceMean", {reduction(mean), kAttributes}},
      {"ReduceMin", {reduction(minimum), kAttributes}},
      {"ReduceProd", {reduction(product_of), kAttributes, "Constants only."}},
      {"ReduceSum", {reduction(sum), kAttributes}},
      {"ReduceSumSquare", {reduction(sum_of_squares), kAttributes}},
      {"Softmax", {import_softmax, "axis"}},
  };
}

}  // namespace ocrc::compiler
