// Normalisation by stored statistics, or by those of a pixel, a channel or a group of channels.
#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

using enum Function;
using Kind = AcrossChannels::Kind;

float epsilon_of(const Site& site) { return site.node().real("epsilon", 1e-5F); }

// An input with a value for each position along axis 1 of `shape`, ready to broadcast.
Formula along_axis_one(const Site& site, size_t input, const Shape& shape) {
  Shape own(std::max<size_t>(shape.size(), 2) - 1);
  own[0] = product(site.shape(input));
  if (own[0] != (shape.size() > 1 ? shape[1] : Dim{})) {
    fail("input \"{}\" has the wrong shape.", site.node().inputs[input]);
  }
  return {&site.builder(), reshape(site.builder(), site.value(input), own)};
}

void import_batch_normalization(const Site& site) {
  // Further outputs ask for the batch's own statistics, even if nothing reads them.
  if (std::ranges::count_if(site.node().outputs, [](const auto& name) { return !name.empty(); }) >
      1) {
    fail("it has the outputs of training mode.\n  Export the model for inference.");
  }
  const auto statistic = [&](size_t input) { return along_axis_one(site, input, site.shape(0)); };
  const Formula deviation = statistic(4).then(kAdd, epsilon_of(site)).then(kSqrt);
  const Formula scale = statistic(1).then(kDiv, deviation.value);
  const Formula shift = statistic(2).then(kSub, statistic(3).then(kMul, scale.value).value);
  site.define(Formula(site).then(kMul, scale.value).then(kAdd, shift.value).value);
}

Formula mean_from(const Formula& x, int axis) {
  const Ints axes = axes_from(axis, shape_of(*x.builder, x.value).size());
  return {x.builder, reduce(*x.builder, x.value, Kind::kMean, axes)};
}

Formula root_of(const Site& site, const Formula& mean_square) {
  return mean_square.then(kAdd, epsilon_of(site)).then(kSqrt);
}

int first_axis(const Site& site) {
  return resolve_axis(site.node().integer("axis", -1), site.shape(0).size());
}

void import_layer_normalization(const Site& site) {
  Builder& builder = site.builder();
  const View view = site.view(0);
  const int axis = first_axis(site);
  const Formula normal(
      &builder, normalise(builder, view, axis, view.rank(), {Kind::kLayerNorm, epsilon_of(site)}));
  const Formula scaled = normal.then(kMul, site.value(1));
  site.define(site.has(2) ? scaled.then(kAdd, site.value(2)).value : scaled.value);
  if (!site.wants(1) && !site.wants(2)) return;
  const Formula mean = mean_from(Formula(site), axis);
  site.define(mean.value, 1);
  const Formula variance = mean_from(Formula(site).then(kSub, mean.value).then(kPow, 2), axis);
  if (site.wants(2)) site.define(root_of(site, variance).then(kPow, -1).value, 2);
}

void import_rms_normalization(const Site& site) {
  const Formula x(site);
  const Formula root = root_of(site, mean_from(x.then(kPow, 2), first_axis(site)));
  site.define(x.then(kDiv, root.value).then(kMul, site.value(1)).value);
}

// Gives each channel of a tensor its group's mean. `channels` lists them group by group.
TensorId group_means(Builder& builder, TensorId id, const std::vector<int>& channels, size_t size) {
  const Tensor means{{}, {}, builder.tensor(id).channels};
  id = builder.append(Mean{}, {id}, means);
  if (size == 1) return id;
  const size_t count = channels.size();
  limit_growth(static_cast<int64_t>(count * count));
  Conv averaging{{}, std::vector<float>(count * count), std::vector<float>(count)};
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = i / size * size; j < (i / size + 1) * size; ++j) {
      averaging.weights[channels[i] * count + channels[j]] = 1 / static_cast<float>(size);
    }
  }
  return builder.append(std::move(averaging), {id}, means);
}

// Over all but the first two axes. An image's pixels stay where they are.
Formula normalise_groups(const Site& site, const Value& value) {
  Builder& builder = site.builder();
  const View view = builder.whole(settle(builder, value));
  if (view.rank() < 3) fail("its input needs at least 3 dimensions.");
  builder.note_axes_are_mixed(1, view.rank());
  if (!only_channels(view.factors(0, 2))) {
    return {&builder,
            normalise(builder, view, 2, view.rank(), {Kind::kLayerNorm, epsilon_of(site)})};
  }
  Factors factors = view.factors(0, view.rank());
  std::erase_if(factors, [](const Factor& factor) { return factor.axis != kChannel; });
  const std::vector<int> channels = channels_reached(factors, 0);
  const size_t size = channels.size() / (view.shape()[0] * view.shape()[1]).count;
  const auto with = [&](Function function, TensorId left, TensorId right) {
    Expression expression;
    const int first = expression.read(left);
    expression.apply(function, first, expression.read(right));
    return builder.pointwise(expression, view);
  };
  const TensorId centred =
      with(kSub, view.tensor, group_means(builder, view.tensor, channels, size)).tensor;
  const TensorId variance =
      group_means(builder, with(kMul, centred, centred).tensor, channels, size);
  const Formula root =
      root_of(site, {&builder, view_of(variance, builder.tensor(variance), {kChannel})});
  return {&builder, with(kDiv, centred, settle(builder, root.value).tensor)};
}

Value scaled_and_shifted(const Site& site, const Formula& x) {
  const Shape shape = shape_of(site.builder(), x.value);
  const Formula scaled = x.then(kMul, along_axis_one(site, 1, shape).value);
  return scaled.then(kAdd, along_axis_one(site, 2, shape).value).value;
}

void import_instance_normalization(const Site& site) {
  site.define(scaled_and_shifted(site, normalise_groups(site, site.value(0))));
}

void import_group_normalization(const Site& site) {
  Builder& builder = site.builder();
  const Shape shape = site.shape(0);
  const Dim groups{site.node().integer("num_groups", 0)};
  const auto size = shape.size() > 1 ? divide(shape[1], groups) : std::nullopt;
  if (!size) fail("num_groups, {}, does not divide its channels.", groups.count);
  Shape grouped{shape[0], groups, *size};
  for (size_t axis = 2; axis < shape.size(); ++axis) grouped.push_back(shape[axis]);
  const Formula normal = normalise_groups(site, reshape(builder, site.value(0), grouped));
  // Before opset 21, a group's channels share one scale.
  site.define(site.opset() < 21
                  ? reshape(builder, scaled_and_shifted(site, normal), shape)
                  : scaled_and_shifted(site, {&builder, reshape(builder, normal.value, shape)}));
}

}  // namespace

OperatorTable normalisation_operators() {
  return {
      {"BatchNormalization",
       {import_batch_normalization, "epsilon momentum spatial=1 training_mode=0", "One output."}},
      {"GroupNormalization", {import_group_normalization, "epsilon num_groups stash_type"}},
      {"InstanceNormalization", {import_instance_normalization, "epsilon"}},
      {"LayerNormalization", {import_layer_normalization, "axis epsilon stash_type"}},
      {"RMSNormalization", {import_rms_normalization, "axis epsilon stash_type"}},
  };
}

}  // namespace ocrc::compiler
