// One ONNX node while it is imported: its operands so far, and where its results go.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "compiler/import/builder.h"
#include "compiler/import/onnx_model.h"

namespace ocrc::compiler {

// An image with zeros around it, which the window that reads it will take as its own padding.
struct Padded {
  View view;
  Pair before;  // [height, width]
  Pair after;
};

// scale * left x right, perhaps with a softmax over its last axis. It is not computed until
// something needs it, because in attention it is steps by steps and must never be stored.
struct Product {
  View left;
  View right;
  float scale = 1;
  bool softmax = false;
};

using Value = std::variant<SharedConstant, View, Padded, Product>;
using Values = std::map<std::string, Value>;

// Thrown when a stride does not divide an open size, so that import tries a larger granule.
struct GranuleTooSmall {
  std::string reason;
};

// Computes whatever a value has put off.
View settle(Builder& builder, const Value& value);
View settle_padded(Builder& builder, const Padded& padded);
View settle_product(Builder& builder, const Product& product);

class Site {
 public:
  Site(const OnnxNode& node, int64_t opset, Builder& builder, Values& values)
      : node_(&node), opset_(opset), builder_(&builder), values_(&values) {}

  [[nodiscard]] const OnnxNode& node() const { return *node_; }
  [[nodiscard]] int64_t opset() const { return opset_; }
  [[nodiscard]] Builder& builder() const { return *builder_; }

  [[nodiscard]] bool has(size_t input) const {
    return input < node_->inputs.size() && !node_->inputs[input].empty();
  }
  [[nodiscard]] const Value& value(size_t input) const;
  [[nodiscard]] bool is_constant(size_t input) const {
    return std::holds_alternative<SharedConstant>(value(input));
  }
  [[nodiscard]] const Constant& constant(size_t input) const;
  [[nodiscard]] float scalar(size_t input) const;
  [[nodiscard]] View view(size_t input) const;
  [[nodiscard]] Shape shape(size_t input) const;
  // A list that older opsets give as an attribute and newer ones as an input.
  [[nodiscard]] std::optional<Ints> list(const std::string& attribute, size_t input) const;

  void define(Value value, size_t output = 0) const;
  void define(Constant constant, size_t output = 0) const;

 private:
  const OnnxNode* node_;
  int64_t opset_;
  Builder* builder_;
  Values* values_;
};

// Resolves an axis that may count from the end.
int resolve_axis(int64_t axis, size_t rank);

}  // namespace ocrc::compiler
