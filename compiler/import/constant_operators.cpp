// What is always worked out at compile time: constants and shapes.
#include <algorithm>
#include <cmath>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

using enum Function;

void import_shape(const Site& site) {
  const Shape shape = site.shape(0);
  const int64_t rank = std::ssize(shape);
  const auto position = [&](int64_t given) {
    return std::clamp<int64_t>(given < 0 ? given + rank : given, 0, rank);
  };
  const int64_t start = position(site.node().integer("start", 0));
  const int64_t end = std::max(start, position(site.node().integer("end", rank)));
  site.define_as(
      Type::kInt64,
      constant_value({{end - start}, true, {}, {shape.begin() + start, shape.begin() + end}}));
}

void import_size(const Site& site) {
  site.define_as(Type::kInt64, constant_value({{}, true, {}, {product(site.shape(0))}}));
}

void import_constant(const Site& site) {
  if (site.node().numbers.size() != 1) fail("it needs one value.");
  site.define_known(known_constant(site.node().numbers.begin()->second));
}

void import_constant_of_shape(const Site& site) {
  const Constant zero{{}, false, {0}};
  Constant value = site.node().has("value") ? *site.node().numbers.at("value") : zero;
  if (value.size() != 1) fail("\"value\" must be one number.");
  value.shape = {};
  site.define_as(value.type, constant_value(value.broadcast_to(site.constant(0).as_ints())));
}

void import_range(const Site& site) {
  const double start = site.scalar(0);
  const double count = std::ceil((site.scalar(1) - start) / site.scalar(2));
  if (!(std::abs(count) < 0x1p62)) fail("its range has no end.");
  limit_growth(static_cast<int64_t>(count));
  const Value counted = constant_value(counting({static_cast<int64_t>(std::max(count, 0.0))}));
  site.define(
      Formula(&site.builder(), counted).then(kMul, site.value(2)).then(kAdd, site.value(0)).value);
}

}  // namespace

OperatorTable constant_operators() {
  return {
      {"Constant", {import_constant, "value value_float value_floats value_int value_ints"}},
      {"ConstantOfShape", {import_constant_of_shape, "value", "Fixed sizes."}},
      {"Range", {import_range, "stash_type", "Constants only."}},
      {"Shape", {import_shape, "end start"}},
      {"Size", {import_size}},
  };
}

}  // namespace ocrc::compiler
