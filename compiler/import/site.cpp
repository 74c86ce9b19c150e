#include "compiler/import/site.h"

#include "compiler/error.h"

namespace ocrc::compiler {

View settle(Builder& builder, const Value& value) {
  if (const auto* constant = std::get_if<SharedConstant>(&value)) return builder.fill(**constant);
  if (const auto* padded = std::get_if<Padded>(&value)) return settle_padded(builder, *padded);
  if (const auto* product = std::get_if<Product>(&value)) return settle_product(builder, *product);
  return std::get<View>(value);
}

const Value& Site::value(size_t input) const {
  if (!has(input)) fail("input {} is missing.\n  Export the model again.", input);
  const auto found = values_->find(node_->inputs[input]);
  if (found == values_->end()) {
    fail("it reads \"{}\", which no earlier node gives.\n  Export the model again, for inference.",
         node_->inputs[input]);
  }
  return found->second;
}

const Constant& Site::constant(size_t input) const {
  if (!is_constant(input)) {
    fail("input \"{}\" must be a constant.\n  Export the model with constant folding on.",
         node_->inputs[input]);
  }
  return *std::get<SharedConstant>(value(input));
}

float Site::scalar(size_t input) const {
  if (constant(input).size() != 1) fail("input \"{}\" must be one number.", node_->inputs[input]);
  return constant(input).as_floats()[0];
}

View Site::view(size_t input) const { return settle(*builder_, value(input)); }

Shape Site::shape(size_t input) const {
  return is_constant(input) ? constant(input).dims() : view(input).shape();
}

std::optional<Ints> Site::list(const std::string& attribute, size_t input) const {
  if (node_->has(attribute)) return node_->integers(attribute);
  if (has(input)) return constant(input).as_ints();
  return std::nullopt;
}

void Site::define(Value value, size_t output) const {
  if (output >= node_->outputs.size()) fail("output {} is missing.", output);
  (*values_)[node_->outputs[output]] = std::move(value);
}

void Site::define(Constant constant, size_t output) const {
  define(Value{std::make_shared<const Constant>(std::move(constant))}, output);
}

int resolve_axis(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail("axis {} is out of range for {} dimensions.", axis, rank);
  }
  return static_cast<int>(axis < 0 ? axis + count : axis);
}

}  // namespace ocrc::compiler
