#include "compiler/import/site.h"

#include <numeric>

#include "compiler/error.h"

namespace ocrc::compiler {

View settle(Builder& builder, const Value& value) {
  if (const Constant* constant = as_constant(value)) return builder.fill(*constant);
  if (const auto* padded = std::get_if<Padded>(&value)) return settle_padded(builder, *padded);
  if (const auto* product = std::get_if<Product>(&value)) return settle_product(builder, *product);
  if (std::holds_alternative<Nowhere>(value)) {
    return builder.fill({{}, false, {0}}).expanded(std::get<Nowhere>(value).shape);
  }
  return std::get<View>(value);
}

const Constant* as_constant(const Value& value) {
  const auto* shared = std::get_if<SharedConstant>(&value);
  return shared != nullptr ? shared->get() : nullptr;
}

Shape shape_of(Builder& builder, const Value& value) {
  if (const Constant* constant = as_constant(value)) return constant->dims();
  if (const auto* nowhere = std::get_if<Nowhere>(&value)) return nowhere->shape;
  if (const auto* product = std::get_if<Product>(&value)) {
    Shape shape = product->left.shape();
    shape.back() = product->right.shape().back();
    return shape;
  }
  return settle(builder, value).shape();
}

Value as_floats(const Value& value) {
  const Constant* constant = as_constant(value);
  if (constant == nullptr || !constant->integer) return value;
  return constant_value({constant->shape, false, constant->as_floats()});
}

void Scope::define(const std::string& name, Known known) {
  const Value& value = known.value;
  // A view or an empty constant costs nothing to make, whatever its size.
  if (as_constant(value) != nullptr || std::holds_alternative<View>(value)) {
    Ints least;
    for (const Dim size : shape_of(builder, value)) least.push_back(size.count);
    element_count(least);
  }
  values[name] = std::move(known);
}

const Known& Site::known(size_t input) const {
  if (!has(input)) fail("input {} is missing.\n  Export the model again.", input);
  const auto found = scope_->values.find(node_->inputs[input]);
  if (found == scope_->values.end()) {
    fail("it reads \"{}\", which no earlier node gives.\n  Export the model again, for inference.",
         node_->inputs[input]);
  }
  return found->second;
}

const Constant& Site::constant(size_t input) const {
  if (!is_constant(input)) {
    fail(
        "input \"{}\" must be a constant.\n  Make it an initializer, or export the model with "
        "constant folding on.",
        node_->inputs[input]);
  }
  return *std::get<SharedConstant>(value(input));
}

float Site::scalar(size_t input) const {
  if (constant(input).size() != 1) fail("input \"{}\" must be one number.", node_->inputs[input]);
  return constant(input).as_floats()[0];
}

View Site::view(size_t input) const { return settle(builder(), value(input)); }

Shape Site::shape(size_t input) const { return shape_of(builder(), value(input)); }

Shape Site::nonempty_shape(size_t input) const {
  Shape result = shape(input);
  if (product(result).is(0)) fail("its input is empty.\n  Export the model without it.");
  return result;
}

Shape Site::sizes(size_t input) const {
  if (!constant(input).integer) fail("input \"{}\" must hold integers.", node_->inputs[input]);
  return constant(input).integers;
}

bool Site::wants(size_t output) const {
  return output < node_->outputs.size() && scope_->needed.contains(node_->outputs[output]);
}

bool Site::has_defined(size_t output) const {
  return scope_->values.contains(node_->outputs[output]);
}

std::optional<Ints> Site::list(const std::string& attribute, size_t input) const {
  if (node_->has(attribute)) return node_->integers(attribute);
  if (has(input)) return constant(input).as_ints();
  return std::nullopt;
}

void Site::define_known(Known known, size_t output) const {
  if (output >= node_->outputs.size()) fail("output {} is missing.", output);
  scope_->define(node_->outputs[output], std::move(known));
}

void Site::define_as(Type type, Value value, size_t output) const {
  if (type == Type::kFloat) {
    value = as_floats(value);
  } else if (const Constant* constant = as_constant(value);
             constant != nullptr && !constant->integer) {
    value = constant_value(integers(constant->shape, constant->as_ints()));
  }
  define_known({std::move(value), type}, output);
}

void Site::define(Value value, size_t output) const {
  define_as(type(0), std::move(value), output);
}

void Site::count_along(int axis, const Value& count) const {
  Known& known = scope_->values.at(node_->outputs[0]);
  const int trail = static_cast<int>(scope_->counts.size()) + 1;
  scope_->counts[trail] = {count, shape_of(builder(), known.value)[axis].count};
  known.axes[trail] = {axis};
}

void Site::define(Constant constant, size_t output) const {
  define(constant_value(std::move(constant)), output);
}

int resolve_axis(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail("axis {} is out of range for {} dimensions.", axis, rank);
  }
  return static_cast<int>(axis < 0 ? axis + count : axis);
}

Ints resolve_axes(Ints axes, size_t rank) {
  for (int64_t& axis : axes) axis = resolve_axis(axis, rank);
  if (std::set(axes.begin(), axes.end()).size() != axes.size()) fail("an axis is listed twice.");
  return axes;
}

int64_t resolve_index(int64_t index, int64_t size) {
  if (index < -size || index >= size)
    fail("index {} is out of range for a size of {}.", index, size);
  return index < 0 ? index + size : index;
}

Ints axes_from(int64_t first, size_t rank) {
  Ints axes(std::max<int64_t>(static_cast<int64_t>(rank) - first, 0));
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

}  // namespace ocrc::compiler
