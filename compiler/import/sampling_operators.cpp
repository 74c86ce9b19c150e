// GridSample, as a blend of the input's pixels. Each tap of the filter is a channel of the indices.
#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/indexing.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using enum Function;

// Keys's kernel, with a = -0.75.
Formula cubic_weight(const Formula& distance) {
  const Value d = distance.value;
  const Formula near =
      distance.then(kMul, 1.25F).then(kSub, 2.25F).then(kMul, d).then(kMul, d).then(kAdd, 1);
  const Formula far = distance.then(kMul, -0.75F)
                          .then(kAdd, 3.75F)
                          .then(kMul, d)
                          .then(kSub, 6)
                          .then(kMul, d)
                          .then(kAdd, 3);
  return distance.then(kLess, 1).chooses(near.value, far.value);
}

// About the centres of the outer pixels, or else about their edges.
Formula reflected(const Formula& position, float size, bool about_centres) {
  const float period = about_centres ? std::max(2 * size - 2, 1.0F) : 2 * size;
  const Formula phase = position.modulo(period);
  return phase.then(kMin,
                    phase.then(kMul, -1).then(kAdd, about_centres ? period : period - 1).value);
}

void import_grid_sample(const Site& site) {
  Builder& builder = site.builder();
  const Ints sizes = fixed_sizes(site.nonempty_shape(0));
  const Shape grid = site.nonempty_shape(1);
  const auto rank = static_cast<int>(sizes.size());
  if (rank < 3 || rank > 5 || std::ssize(grid) != rank || !grid[0].is(sizes[0]) ||
      !grid.back().is(rank - 2))
    fail("its grid, {}, does not suit an input of {}.", to_string(grid), to_string(site.shape(0)));
  builder.mixes_only(1, rank);
  const std::string mode = site.node().text("mode", "linear");
  const std::string padding = site.node().text("padding_mode", "zeros");
  const bool aligned = site.node().integer("align_corners", 0) != 0;
  const int64_t reach = mode == "nearest" ? 1 : mode.ends_with("linear") ? 2 : 4;
  const Ints filter(rank - 2, reach);
  const int64_t taps = element_count(filter);

  Ints images(rank, 1);
  images[0] = sizes[0];
  Formula index(&builder, constant_value(counting(images)));
  Formula weight(&builder, scalar_value(1));
  const View points = builder.with_channels(site.view(1), rank - 1, rank);
  for (int axis = 2; axis < rank; ++axis) {
    const auto size = static_cast<float>(sizes[axis]);
    const Formula x =
        Formula(&builder, pick(builder, points, rank - 1, Ints(taps, rank - 1 - axis)))
            .then(kAdd, 1)
            .then(kMul, (aligned ? size - 1 : size) / 2)
            .then(kSub, aligned ? 0 : 0.5F);
    Constant offsets{{taps}};
    for_each_position(filter, [&](const Ints& tap) {
      offsets.floats.push_back(static_cast<float>(tap[axis - 2] - (reach == 4 ? 1 : 0)));
    });
    const Formula position =
        x.then(reach == 1 ? kRound : kFloor).then(kAdd, constant_value(offsets));
    const Formula distance = x.then(kSub, position.value).then(kAbs);
    if (reach > 1)
      weight = weight.then(
          kMul,
          (reach == 2 ? distance.then(kMul, -1).then(kAdd, 1) : cubic_weight(distance)).value);
    const Formula inside =
        padding == "reflection" ? reflected(position, size, aligned) : position.within(0, size - 1);
    if (padding == "zeros") weight = weight.then(kKeep, inside.then(kEqual, position.value).value);
    index = index.then(kMul, size).then(kAdd, inside.value);
  }
  Ints channels_last = axes_from(0, rank);
  std::rotate(channels_last.begin() + 1, channels_last.begin() + 2, channels_last.end());
  const Value table = reshape(builder, transpose(builder, site.value(0), channels_last),
                              {{element_count(sizes) / sizes[1]}, {sizes[1]}});
  const Value blended = blend_rows(builder, table, index.value,
                                   expand(builder, weight.value, shape_of(builder, index.value)));
  Ints channels_second = axes_from(0, rank);
  std::rotate(channels_second.begin() + 1, channels_second.end() - 1, channels_second.end());
  site.define(transpose(builder, blended, channels_second));
}

}  // namespace

OperatorTable sampling_operators() {
  return {{"GridSample",
           {import_grid_sample,
            "align_corners mode=bicubic|bilinear|cubic|linear|nearest "
            "padding_mode=border|reflection|zeros",
            "An input of fixed sizes."}}};
}

}  // namespace ocrc::compiler
