// One ONNX node while it is imported: its operands so far, and where its results go.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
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

// A condition that holds nowhere, and may be too large to write out.
struct Nowhere {
  Shape shape;
};

using Value = std::variant<SharedConstant, View, Padded, Product, Nowhere>;

inline Value constant_value(Constant constant) {
  return std::make_shared<const Constant>(std::move(constant));
}

inline Value scalar_value(float value) { return constant_value({.shape = {}, .floats = {value}}); }

inline Value integer_value(int64_t value) { return constant_value(integers({}, {value})); }

// Null unless it is one.
const Constant* as_constant(const Value& value);
Shape shape_of(Builder& builder, const Value& value);

// Import sees some axes at a size that stands in for the true one, and follows each from node to
// node as a *trail*. Trail kItems is an open batch, which it sees one item of. Every other has a
// Count, and is seen at its greatest length.
constexpr int kItems = 0;

struct Count {
  Value value;  // one number
  int64_t most = 0;
};

// A reshape may have merged other axes into a trail's; those that came before it have `outer`
// positions.
struct TrailAxis {
  int axis = 0;
  Dim outer{};
  bool operator==(const TrailAxis&) const = default;
};

// All that import knows of a named value.
struct Known {
  Value value;
  Type type = Type::kFloat;
  // By trail: where it lies; and, of a constant, what that would be if the trail were twice as
  // long.
  std::map<int, TrailAxis> axes{};
  std::map<int, Value> doubled{};
};

inline Known known_constant(const SharedConstant& constant) { return {constant, constant->type}; }

// What the nodes of a model share while it is imported.
struct Scope {
  int64_t opset = 0;
  Builder builder;
  std::map<std::string, Known> values{};
  std::set<std::string> needed{};  // the values that some output of the model depends on
  std::map<int, Count> counts{};   // by trail
  bool follows_items = false;
  // A window may gain or lose a few positions at the end of an open size, as a line's margin
  // allows.
  bool has_margins = false;
  bool is_in_loop = false;
  std::optional<Value>
      taken{};  // inside an If that is decided at run time: whether it goes this way
  int made_names = 0;

  void define(const std::string& name, Known known);
};

// Thrown when a stride does not divide an open size, so that import tries a larger granule.
struct GranuleTooSmall {
  std::string reason;
};

// A constant of integers becomes one of floats.
Value as_floats(const Value& value);

// Computes whatever a value has put off.
View settle(Builder& builder, const Value& value);
View settle_padded(Builder& builder, const Padded& padded);
View settle_product(Builder& builder, const Product& product);

class Site {
 public:
  Site(const OnnxNode& node, Scope& scope) : node_(&node), scope_(&scope) {}

  [[nodiscard]] const OnnxNode& node() const { return *node_; }
  [[nodiscard]] int64_t opset() const { return scope_->opset; }
  [[nodiscard]] Builder& builder() const { return scope_->builder; }
  [[nodiscard]] Scope& scope() const { return *scope_; }

  [[nodiscard]] bool has(size_t input) const {
    return input < node_->inputs.size() && !node_->inputs[input].empty();
  }
  [[nodiscard]] const Known& known(size_t input) const;
  [[nodiscard]] const Value& value(size_t input) const { return known(input).value; }
  [[nodiscard]] Type type(size_t input) const { return known(input).type; }
  [[nodiscard]] bool is_constant(size_t input) const {
    return std::holds_alternative<SharedConstant>(value(input));
  }
  [[nodiscard]] const Constant& constant(size_t input) const;
  // A constant list of sizes, which may be open.
  [[nodiscard]] Shape sizes(size_t input) const;
  [[nodiscard]] float scalar(size_t input) const;
  [[nodiscard]] View view(size_t input) const;
  [[nodiscard]] Shape shape(size_t input) const;
  [[nodiscard]] Shape nonempty_shape(size_t input) const;
  // A list that older opsets give as an attribute and newer ones as an input.
  [[nodiscard]] std::optional<Ints> list(const std::string& attribute, size_t input) const;

  [[nodiscard]] bool wants(size_t output) const;
  [[nodiscard]] bool has_defined(size_t output) const;
  // These two give it the type of the first input.
  void define(Value value, size_t output = 0) const;
  void define(Constant constant, size_t output = 0) const;
  void define_as(Type type, Value value, size_t output = 0) const;
  void define_known(Known known, size_t output = 0) const;
  // Only the first positions along an axis of the first output exist.
  void count_along(int axis, const Value& count) const;

 private:
  const OnnxNode* node_;
  Scope* scope_;
};

// Defines a node's outputs.
using Import = std::function<void(const Site&)>;

// Resolves an axis that may count from the end.
int resolve_axis(int64_t axis, size_t rank);
// The same for axes that must all differ.
Ints resolve_axes(Ints axes, size_t rank);
// The same for a position along an axis.
int64_t resolve_index(int64_t index, int64_t size);
// Every axis from `first` on.
Ints axes_from(int64_t first, size_t rank);

}  // namespace ocrc::compiler
