#include "compiler/import/view.h"

#include <algorithm>

#include "compiler/import/constant.h"

namespace ocrc::compiler {
namespace {

Dim extent_of(const Factors& factors) {
  Dim extent;
  for (const Factor& factor : factors) extent = extent * factor.extent;
  return extent;
}

void append_joined(Factors& factors, const Factor& inner) {
  if (inner.extent.is(1)) return;
  if (!factors.empty()) {
    Factor& outer = factors.back();
    if (outer.axis == inner.axis && !outer.extent.open() && !inner.extent.open() &&
        outer.stride == inner.stride * inner.extent.count) {
      outer = {outer.extent * inner.extent, inner.axis, inner.stride};
      return;
    }
  }
  factors.push_back(inner);
}

}  // namespace

Shape View::shape() const {
  Shape result;
  for (const Factors& axis : axes) result.push_back(extent_of(axis));
  return result;
}

Factors View::factors(int first, int last) const {
  Factors joined;
  for (int axis = first; axis < last; ++axis) {
    for (const Factor& factor : axes[axis]) append_joined(joined, factor);
  }
  return joined;
}

bool View::covers(const Tensor& viewed, Axis axis) const {
  Factors along = factors(0, rank());
  std::erase_if(along, [&](const Factor& factor) { return factor.axis != axis; });
  std::ranges::sort(along, {}, &Factor::stride);
  Dim reached;
  for (const Factor& factor : along) {
    if (!reached.is(factor.stride)) return false;
    reached = reached * factor.extent;
  }
  return reached == viewed.extent(axis);
}

View View::transposed(const Ints& permutation) const {
  View result = *this;
  for (size_t i = 0; i < permutation.size(); ++i) result.axes[i] = axes[permutation[i]];
  return result;
}

View View::expanded(const Shape& new_shape) const {
  View result = *this;
  result.axes.insert(result.axes.begin(), new_shape.size() - axes.size(), Factors{});
  for (size_t i = 0; i < new_shape.size(); ++i) {
    if (result.axes[i].empty()) append_joined(result.axes[i], {new_shape[i], kRow, 0});
  }
  return result;
}

std::optional<View> View::reshaped(const Shape& new_shape) const {
  Factors source = factors(0, rank());
  View result = *this;
  result.axes.clear();
  size_t next = 0;
  for (Dim wanted : new_shape) {
    Factors& axis = result.axes.emplace_back();
    while (!wanted.is(1)) {
      if (next == source.size()) return std::nullopt;
      Factor& factor = source[next];
      if (const auto rest = divide(wanted, factor.extent)) {
        axis.push_back(factor);
        wanted = *rest;
        ++next;
        continue;
      }
      const auto inner = divide(factor.extent, wanted);
      if (!inner || factor.extent.open()) return std::nullopt;
      axis.push_back({wanted, factor.axis, factor.stride * inner->count});
      factor.extent = *inner;
      wanted = {};
    }
  }
  return result;
}

std::optional<View> View::sliced(int axis, int64_t start, int64_t count, int64_t step) const {
  if (axes[axis].empty()) return *this;
  Factors along = axes[axis];
  Factor& outer = along.front();
  const int64_t inner = extent_of(along).count / outer.extent.count;
  if (inner != 1 && (step != 1 || start % inner != 0 || count % inner != 0)) return std::nullopt;
  View result = *this;
  result.offset.at(outer.axis) += start / inner * outer.stride;
  outer = {{count / inner}, outer.axis, outer.stride * step};
  result.axes[axis].clear();
  for (const Factor& factor : along) append_joined(result.axes[axis], factor);
  return result;
}

View view_of(TensorId id, const Tensor& tensor, const std::vector<Axis>& order) {
  View view{id, {}};
  for (const Axis axis : order) {
    append_joined(view.axes.emplace_back(), {tensor.extent(axis), axis});
  }
  return view;
}

bool only_channels(const Factors& factors) {
  return std::ranges::all_of(factors, [](const Factor& f) { return f.axis == kChannel; });
}

bool only_pixels(const Factors& factors) {
  return std::ranges::none_of(factors, [](const Factor& f) { return f.axis == kChannel; });
}

std::vector<int> channels_reached(const Factors& factors, int64_t offset) {
  Ints extents;
  for (const Factor& factor : factors) extents.push_back(factor.extent.count);
  limit_growth(element_count(extents));
  std::vector<int> channels;
  for_each_position(extents, [&](const Ints& position) {
    int64_t channel = offset;
    for (size_t i = 0; i < factors.size(); ++i) channel += position[i] * factors[i].stride;
    channels.push_back(static_cast<int>(channel));
  });
  return channels;
}

}  // namespace ocrc::compiler
