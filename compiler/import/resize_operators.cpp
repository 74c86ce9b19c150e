// Resize and its older name, Upsample.
#include <algorithm>
#include <cmath>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/products.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

struct Scaling {
  Dim input;
  Dim output;
  double factor = 1;

  [[nodiscard]] bool changes() const { return factor != 1 || input != output; }
};

Scaling scaled_by(Dim input, double factor, double rounding) {
  const double exact = static_cast<double>(input.count) * factor;
  if (!(exact + rounding >= 1 && exact < 1e9) && !(input.open() && factor > 0 && factor < 1)) {
    fail("scale {} is out of range.", factor);
  }
  if (input.open() && exact != std::floor(exact)) {
    throw GranuleTooSmall{formatted("its scale is {}", factor)};
  }
  // In float32, as runtimes work it out: 10 * 0.7F is then 7.
  const auto count = static_cast<int64_t>(static_cast<float>(exact + rounding));
  return {input, {count, input.ragged, input.cross}, factor};
}

Scaling sized_to(Dim input, Dim output) {
  if (output.ragged != input.ragged || output.cross != input.cross) {
    fail("it resizes between an open size and a fixed one.\n  Fix the input's size with --shape.");
  }
  if (output.count < 1 || output.count > 1'000'000'000)
    fail("size {} is out of range.", output.count);
  return {input, output, static_cast<double>(output.count) / static_cast<double>(input.count)};
}

// One entry for each axis.
std::vector<Scaling> scalings(const Site& site, const Shape& shape) {
  const size_t scales_input = site.opset() < 11 ? 1 : 2;
  std::vector<float> scales;
  if (site.node().has("scales")) scales = site.node().numbers.at("scales")->as_floats();
  if (site.has(scales_input)) scales = site.constant(scales_input).as_floats();
  const Shape sizes = site.has(3) ? site.sizes(3) : Shape{};
  const Ints axes =
      resolve_axes(site.node().integers("axes", axes_from(0, shape.size())), shape.size());
  if ((sizes.empty() ? scales.size() : sizes.size()) != axes.size()) {
    fail("it needs a scale or a size for each of its axes.");
  }
  std::vector<Scaling> all;
  for (const Dim size : shape) all.push_back({size, size});
  std::vector<double> factors;
  for (size_t i = 0; i < axes.size(); ++i) {
    Scaling& one = all[axes[i]];
    one = sizes.empty() ? scaled_by(one.input, scales[i], 0) : sized_to(one.input, sizes[i]);
    factors.push_back(one.factor);
  }
  const std::string policy = site.node().text("keep_aspect_ratio_policy", "stretch");
  if (sizes.empty() || policy == "stretch") return all;
  const double factor =
      policy == "not_larger" ? std::ranges::min(factors) : std::ranges::max(factors);
  for (const int64_t axis : axes) all[axis] = scaled_by(shape[axis], factor, 0.5);
  return all;
}

// The input position of output p is p * first + second.
std::pair<double, double> coordinates(const Site& site, const Scaling& scaling) {
  const std::string mode = site.node().text("coordinate_transformation_mode",
                                            site.opset() < 11 ? "asymmetric" : "half_pixel");
  const double step = 1 / scaling.factor;
  const auto input = static_cast<double>(scaling.input.count);
  const auto output = static_cast<double>(scaling.output.count);
  if (mode == "asymmetric" || !scaling.changes()) return {step, 0};
  if (mode == "pytorch_half_pixel" && scaling.output.is(1)) return {0, 0};
  if (mode == "half_pixel_symmetric") return {step, (input - output * step + step - 1) / 2};
  if (mode != "align_corners") return {step, step / 2 - 0.5};
  fixed_sizes({scaling.input});
  if (std::abs(input * scaling.factor - output) > 1e-3) {
    fail(
        "coordinate_transformation_mode \"align_corners\" with a scale that gives no whole size "
        "means different things to different runtimes.\n  Export it with sizes in place of "
        "scales.");
  }
  return {output == 1 ? 0 : (input - 1) / (output - 1), 0};
}

// What to add to a position so that rounding it down picks the pixel that the mode asks for.
double rounding_offset(const Site& site, const Scaling& scaling) {
  // Exact ties are common, and FP32 must not decide them. Nothing else comes this near to one.
  const double tie = std::min(1e-3, 0.25 / static_cast<double>(scaling.output.count));
  const char* old_mode = scaling.factor < 1 ? "ceil" : "floor";
  const std::string mode =
      site.node().text("nearest_mode", site.opset() < 11 ? old_mode : "round_prefer_floor");
  if (mode == "floor") return tie;
  if (mode == "ceil") return 1 - tie;
  return mode == "round_prefer_ceil" ? 0.5 + tie : 0.5 - tie;
}

View resize_image(const Site& site, bool linear, const Scaling& height, const Scaling& width) {
  Builder& builder = site.builder();
  const Image image = builder.image(site.view(0));
  const auto scaling = image.oriented(std::array{height, width});
  Resize resize{linear};
  Pair repeats{};
  bool only_repeats = !linear;
  for (const Axis axis : {kRow, kColumn}) {
    auto [step, offset] = coordinates(site, scaling[axis]);
    if (!linear) offset += scaling[axis].changes() ? rounding_offset(site, scaling[axis]) : 0.5;
    resize.scale[axis] = static_cast<float>(step);
    resize.offset[axis] = static_cast<float>(offset);
    repeats[axis] = static_cast<int>(scaling[axis].factor);
    only_repeats = only_repeats && repeats[axis] == scaling[axis].factor &&
                   step == 1 / scaling[axis].factor && offset >= 0 && offset < step;
  }
  const TensorId id = builder.append(
      only_repeats ? Operation{Pointwise{read_only(image.tensor, repeats)}} : Operation{resize},
      {image.tensor},
      {scaling[0].output, scaling[1].output, builder.tensor(image.tensor).channels});
  return builder.view_of_image({id, image.transposed}, 4);
}

double cubic(double distance, double a) {
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

// [input position][output position].
Constant filter_matrix(const Site& site, const Scaling& scaling, bool linear) {
  const OnnxNode& node = site.node();
  const Ints shape{scaling.input.count, scaling.output.count};
  limit_growth(element_count(shape));
  Constant matrix{shape, false, std::vector<float>(element_count(shape))};
  const auto [step, offset] = coordinates(site, scaling);
  const double width = node.integer("antialias", 0) != 0 ? std::max(1 / scaling.factor, 1.0) : 1;
  const bool inside_only = node.integer("exclude_outside", 0) != 0;
  const double a = node.real("cubic_coeff_a", -0.75F);
  for (int64_t output = 0; output < shape[1]; ++output) {
    const double centre = static_cast<double>(output) * step + offset;
    std::map<int64_t, double> weights;
    double total = 0;
    const auto last = static_cast<int64_t>(centre + 2 * width);
    for (auto tap = static_cast<int64_t>(centre - 2 * width) - 1; tap <= last; ++tap) {
      const int64_t input = std::clamp<int64_t>(tap, 0, shape[0] - 1);
      if (inside_only && input != tap) continue;
      const double distance = std::abs(static_cast<double>(tap) - centre) / width;
      const double weight = linear ? std::max(1 - distance, 0.0) : cubic(distance, a);
      weights[input] += weight;
      total += weight;
    }
    for (const auto& [input, weight] : weights) {
      matrix.floats[input * shape[1] + output] = static_cast<float>(weight / total);
    }
  }
  return matrix;
}

// Any filter along any axis of a fixed size is a matrix product.
Value resize_axis(const Site& site, const Value& value, int axis, const Scaling& scaling,
                  const std::string& mode) {
  Builder& builder = site.builder();
  if (scaling.input.open()) {
    fail(
        "mode \"{}\" with these axes or antialias needs a fixed size.\n  Fix the input's size with "
        "--shape, or export the model with plain \"nearest\" or \"linear\".",
        mode);
  }
  if (mode == "nearest") {
    limit_growth(scaling.output.count);
    auto [step, offset] = coordinates(site, scaling);
    offset += rounding_offset(site, scaling);
    Ints indices = axes_from(0, scaling.output.count);
    for (int64_t& index : indices) {
      index = std::clamp<int64_t>(static_cast<int64_t>(static_cast<double>(index) * step + offset),
                                  0, scaling.input.count - 1);
    }
    return pick(builder, value, axis, indices);
  }
  const View view = settle(builder, value);
  builder.note_axes_are_mixed(axis, axis + 1);
  const Ints swapped = swapping(axis, view.rank() - 1, view.rank());
  const Value weights = constant_value(filter_matrix(site, scaling, mode == "linear"));
  return transpose(builder, multiply(builder, view.transposed(swapped), weights), swapped);
}

Value resized(const Site& site, const std::string& mode) {
  const Shape shape = site.nonempty_shape(0);
  const std::vector<Scaling> all = scalings(site, shape);
  if (shape.size() == 4 && shape[0].is(1) && !all[0].changes() && !all[1].changes() &&
      mode != "cubic" && site.node().integer("antialias", 0) == 0) {
    return resize_image(site, mode == "linear", all[2], all[3]);
  }
  Value value = site.value(0);
  for (int axis = 0; axis < std::ssize(all); ++axis) {
    if (all[axis].changes()) value = resize_axis(site, value, axis, all[axis], mode);
  }
  return value;
}

void import_resize(const Site& site) {
  const std::string mode = site.node().text("mode", "nearest");
  if (site.type(0) == Type::kFloat || mode == "nearest") return site.define(resized(site, mode));
  if (mode == "cubic" || site.node().integer("antialias", 0) != 0) {
    fail(
        "runtimes round integers differently after a cubic or antialiased resize.\n  Cast them to "
        "floats first.");
  }
  // Cut to whole numbers, as ONNX Runtime does.
  site.define(Formula(&site.builder(), resized(site, mode)).truncated().value);
}

}  // namespace

OperatorTable resize_operators() {
  return {
      {"Resize",
       {import_resize,
        "antialias axes coordinate_transformation_mode=align_corners|asymmetric|half_pixel|"
        "half_pixel_symmetric|pytorch_half_pixel cubic_coeff_a exclude_outside extrapolation_value "
        "keep_aspect_ratio_policy=not_larger|not_smaller|stretch mode=cubic|linear|nearest "
        "nearest_mode=ceil|floor|round_prefer_ceil|round_prefer_floor",
        "Constant scales or sizes. All but plain nearest and linear, on an image's height and "
        "width, needs fixed sizes."}},
      {"Upsample", {import_resize, "mode=linear|nearest scales", "As for `Resize`."}},
  };
}

}  // namespace ocrc::compiler
