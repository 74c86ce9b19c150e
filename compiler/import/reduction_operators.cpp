// Reductions, Softmax and LayerNormalization.
#include <algorithm>
#include <numeric>

#include "compiler/error.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

using Kind = AcrossChannels::Kind;

Ints axes_from(int64_t first, size_t rank) {
  Ints axes(std::max<int64_t>(static_cast<int64_t>(rank) - first, 0));
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

void define_reduced(const Site& site, Kind kind, const Ints& axes, bool keep) {
  Builder& builder = site.builder();
  const View view = builder.whole(site.view(0));
  std::vector<bool> reduced(view.rank());
  for (const int64_t given : axes) {
    const int axis = resolve_axis(given, view.rank());
    builder.note_axis_is_mixed(view, axis);
    reduced[axis] = true;
  }

  Ints order = axes_from(0, view.rank());
  const auto tail =
      std::ranges::stable_partition(order, [&](int64_t axis) { return !reduced[axis]; });
  const int kept = view.rank() - static_cast<int>(tail.size());
  View moved = view.transposed(order);
  if (kind == Kind::kMean && only_channels(moved.factors(0, kept)) &&
      only_pixels(moved.factors(kept, view.rank()))) {
    moved.tensor =
        builder.append(Mean{}, {view.tensor}, {{}, {}, builder.tensor(view.tensor).channels});
  } else {
    moved = builder.with_channels(moved, kept, view.rank());
    moved.tensor = builder.append(AcrossChannels{kind}, {moved.tensor},
                                  builder.tensor(moved.tensor).with_channels(1));
  }
  moved.axes.resize(kept);
  for (int axis = 0; keep && axis < view.rank(); ++axis) {
    if (reduced[axis]) moved.axes.insert(moved.axes.begin() + axis, Factors{});
  }
  site.define(moved);
}

auto reduction(Kind kind) {
  return [=](const Site& site) {
    Ints axes = site.list("axes", 1).value_or(Ints{});
    if (axes.empty()) {
      if (site.node().integer("noop_with_empty_axes", 0) != 0) return site.define(site.value(0));
      axes = axes_from(0, site.shape(0).size());
    }
    define_reduced(site, kind, axes, site.node().integer("keepdims", 1) != 0);
  };
}

void import_global_average_pool(const Site& site) {
  define_reduced(site, Kind::kMean, axes_from(2, site.shape(0).size()), true);
}

void import_softmax(const Site& site) {
  // Before opset 13 it spans every axis from the given one on.
  const bool one_axis = site.opset() >= 13;
  const int64_t given = site.node().integer("axis", one_axis ? -1 : 1);
  if (const auto* pending = std::get_if<Product>(&site.value(0));
      pending != nullptr && !pending->softmax &&
      resolve_axis(given, pending->left.rank()) == pending->left.rank() - 1) {
    Product product = *pending;
    product.softmax = true;
    return site.define(product);
  }
  const View view = site.view(0);
  const int axis = resolve_axis(given, view.rank());
  site.define(
      normalise(site.builder(), view, axis, one_axis ? axis + 1 : view.rank(), {Kind::kSoftmax}));
}

void import_layer_normalization(const Site& site) {
  Builder& builder = site.builder();
  const View view = site.view(0);
  Value value = normalise(builder, view, resolve_axis(site.node().integer("axis", -1), view.rank()),
                          view.rank(), {Kind::kLayerNorm, site.node().real("epsilon", 1e-5F)});
  value = combine(builder, Function::kMul, value, site.value(1));
  site.define(site.has(2) ? combine(builder, Function::kAdd, value, site.value(2)) : value);
}

}  // namespace

View normalise(Builder& builder, const View& view, int first, int last, AcrossChannels operation) {
  builder.note_axis_is_mixed(view, first);
  View result = builder.with_channels(view, first, last);
  result.tensor = builder.append(operation, {result.tensor}, builder.tensor(result.tensor));
  return result;
}

OperatorTable reduction_operators() {
  return {
      {"GlobalAveragePool", import_global_average_pool},
      {"LayerNormalization", import_layer_normalization},
      {"ReduceMax", reduction(Kind::kMax)},
      {"ReduceMean", reduction(Kind::kMean)},
      {"ReduceSum", reduction(Kind::kSum)},
      {"Softmax", import_softmax},
  };
}

}  // namespace ocrc::compiler
