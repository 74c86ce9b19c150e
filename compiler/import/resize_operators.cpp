// Resize and its older name, Upsample.
#include <cmath>

#include "compiler/error.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

struct Scaling {
  Dim output;
  double factor = 1;
};

// One entry for each of N, C, H and W.
std::vector<Scaling> scalings(const Site& site, const Shape& shape) {
  const size_t scales_input = site.opset() < 11 ? 1 : 2;
  std::vector<float> scales;
  if (site.node().has("scales")) scales = site.node().numbers.at("scales")->as_floats();
  if (site.has(scales_input)) scales = site.constant(scales_input).as_floats();
  const Shape sizes = site.has(3) ? site.constant(3).integers : Shape{};
  if (shape.size() != 4 || std::max(scales.size(), sizes.size()) != 4 || site.node().has("axes")) {
    fail("only images, with a scale or a size for each of their four axes, are supported.");
  }
  std::vector<Scaling> result;
  for (size_t i = 0; i < shape.size(); ++i) {
    const auto input = static_cast<double>(shape[i].count);
    Dim output = shape[i];
    if (sizes.size() == 4) {
      if (sizes[i].ragged != output.ragged || sizes[i].cross != output.cross) {
        fail(
            "it resizes between an open size and a fixed one.\n  Fix the input's size with "
            "--shape.");
      }
      result.push_back({sizes[i], static_cast<double>(sizes[i].count) / input});
      continue;
    }
    const double exact = input * scales[i];
    if (!(exact > 0 && exact < 1e9)) fail("scale {} is out of range.", scales[i]);
    if (output.open() && exact != std::floor(exact)) {
      throw GranuleTooSmall{formatted("its scale is {}", scales[i])};
    }
    output.count = static_cast<int64_t>(exact);
    result.push_back({output, scales[i]});
  }
  if (result[0].factor != 1 || result[1].factor != 1) fail("it may resize only height and width.");
  return result;
}

// The input position of output p is p * first + second.
std::pair<double, double> coordinates(const Site& site, Dim input, const Scaling& scaling) {
  const std::string mode = site.node().text("coordinate_transformation_mode",
                                            site.opset() < 11 ? "asymmetric" : "half_pixel");
  const double step = 1 / scaling.factor;
  if (mode == "asymmetric") return {step, 0};
  if (mode == "pytorch_half_pixel" && scaling.output.is(1)) return {0, 0};
  if (mode == "half_pixel" || mode == "pytorch_half_pixel") return {step, step / 2 - 0.5};
  if (mode == "align_corners") {
    const Ints sizes = fixed_sizes({input, scaling.output});
    return {
        sizes[1] == 1 ? 0 : static_cast<double>(sizes[0] - 1) / static_cast<double>(sizes[1] - 1),
        0};
  }
  fail(
      "coordinate_transformation_mode \"{}\" is not supported.\n"
      "  Export the model again with \"half_pixel\" or \"asymmetric\".",
      mode);
}

// What to add to a position so that rounding it down picks the pixel that the mode asks for.
double rounding_offset(const Site& site) {
  // Exact ties are common, and FP32 must not decide them.
  constexpr double kTie = 1e-3;
  const std::string mode =
      site.node().text("nearest_mode", site.opset() < 11 ? "floor" : "round_prefer_floor");
  if (mode == "floor") return kTie;
  if (mode == "ceil") return 1 - kTie;
  return mode == "round_prefer_ceil" ? 0.5 + kTie : 0.5 - kTie;
}

void import_resize(const Site& site) {
  const std::string mode = site.node().text("mode", "nearest");
  if (mode != "nearest" && mode != "linear") {
    fail(
        "mode \"{}\" is not supported.\n  Export the model again with mode \"nearest\" or "
        "\"linear\".",
        mode);
  }
  if (site.node().integer("antialias", 0) != 0 ||
      site.node().text("keep_aspect_ratio_policy", "stretch") != "stretch") {
    fail(
        "antialias and keep_aspect_ratio_policy are not supported.\n  Export the model without "
        "them.");
  }
  Builder& builder = site.builder();
  const std::vector<Scaling> all = scalings(site, site.shape(0));
  const Image image = builder.image(site.view(0));
  const Tensor input = builder.tensor(image.tensor);
  const auto scaling = image.oriented(std::array{all[2], all[3]});

  Resize resize{mode == "linear"};
  Pair repeats{};
  bool only_repeats = !resize.linear;
  for (const Axis axis : {kRow, kColumn}) {
    auto [step, offset] = coordinates(site, input.extent(axis), scaling[axis]);
    if (!resize.linear) offset += rounding_offset(site);
    resize.scale[axis] = static_cast<float>(step);
    resize.offset[axis] = static_cast<float>(offset);
    repeats[axis] = static_cast<int>(scaling[axis].factor);
    only_repeats = only_repeats && repeats[axis] == scaling[axis].factor &&
                   step == 1 / scaling[axis].factor && offset >= 0 && offset < step;
  }
  const TensorId id = builder.append(
      only_repeats ? Operation{Pointwise{read_only(image.tensor, repeats)}} : Operation{resize},
      {image.tensor}, {scaling[0].output, scaling[1].output, input.channels});
  site.define(builder.view_of_image({id, image.transposed}, 4));
}

}  // namespace

OperatorTable resize_operators() {
  return {{"Resize", import_resize}, {"Upsample", import_resize}};
}

}  // namespace ocrc::compiler
