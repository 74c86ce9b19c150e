// A value known at compile time: weights, or the integers of shape arithmetic.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/ir/dim.h"

namespace ocrc::compiler {

struct Constant {
  Ints shape;
  bool integer = false;
  std::vector<float> floats{};
  std::vector<Dim> integers{};  // these may stand for open sizes
  // The name of any type that arithmetic cannot take. Only 8-bit integers then have their values.
  std::string odd_type{};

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
  [[nodiscard]] Constant broadcast_to(const Ints& new_shape) const;
  [[nodiscard]] Constant transposed(const Ints& permutation) const;
};

// Throws UserError if a small file would unfold into a huge constant.
void limit_growth(int64_t elements, size_t source_elements = 0);

// Throws UserError if a size is open.
Ints fixed_sizes(const Shape& shape);

int64_t flat_index(const Ints& shape, const Ints& position);

// NumPy's rules.
Shape broadcast_shape(const Shape& left, const Shape& right);

}  // namespace ocrc::compiler
