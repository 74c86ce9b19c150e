// A value known at compile time: weights, or the integers of shape arithmetic.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/ir/dim.h"
#include "compiler/ir/type.h"

namespace ocrc::compiler {

struct Constant {
  Ints shape;
  bool integer = false;
  std::vector<float> floats{};
  std::vector<Dim> integers{};  // these may stand for open sizes
  Type type = Type::kFloat;     // as a file gives it; what nodes make of it has its type in Known
  std::string odd_type{};       // the name of a type that is kOther, whose values are not held

  [[nodiscard]] size_t size() const { return integer ? integers.size() : floats.size(); }
  [[nodiscard]] int rank() const { return static_cast<int>(shape.size()); }
  [[nodiscard]] Shape dims() const;
  // These two throw UserError if an element is an open size.
  [[nodiscard]] std::vector<float> as_floats() const;
  [[nodiscard]] Ints as_ints() const;

  bool operator==(const Constant&) const = default;

  void append_from(const Constant& other, size_t index);
  // A constant of `new_shape` whose element at each position is this one's at `index(position)`.
  [[nodiscard]] Constant gather(const Ints& new_shape,
                                const std::function<int64_t(const Ints&)>& index) const;
  // `justified` is the size of a constant that the result will be combined with.
  [[nodiscard]] Constant broadcast_to(const Ints& new_shape, size_t justified = 0) const;
  [[nodiscard]] Constant transposed(const Ints& permutation) const;
};

Constant integers(Ints shape, const Ints& values);
// 0, 1, 2 and so on, in this shape.
Constant counting(const Ints& shape);

// Throws UserError if a small file would unfold into a huge constant.
void limit_growth(int64_t elements, size_t source_elements = 0);

// Throws UserError if a size is open.
Ints fixed_sizes(const Shape& shape);

int64_t flat_index(const Ints& shape, const Ints& position);

// NumPy's rules.
Shape broadcast_shape(const Shape& left, const Shape& right);

}  // namespace ocrc::compiler
