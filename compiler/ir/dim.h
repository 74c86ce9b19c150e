// A size that may be open: a constant, times the item's granules, times its cross granules.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/formatted.h"

namespace ocrc::compiler {

struct Dim {
  int64_t count = 1;
  bool ragged = false;
  bool cross = false;

  [[nodiscard]] bool open() const { return ragged || cross; }
  [[nodiscard]] bool is(int64_t value) const { return !open() && count == value; }
  [[nodiscard]] int64_t at(int64_t granules, int64_t cross_granules) const {
    return count * (ragged ? granules : 1) * (cross ? cross_granules : 1);
  }
  bool operator==(const Dim&) const = default;
};

using Shape = std::vector<Dim>;
using Ints = std::vector<int64_t>;

// Throws UserError when an open size would be squared or the count would overflow.
Dim operator*(Dim left, Dim right);
// Empty unless the division is exact for every size.
std::optional<Dim> divide(Dim dividend, Dim divisor);
Dim product(const Shape& shape);

// Of one tensor. Kernels count a buffer's bytes in 31 bits.
constexpr int64_t kMostElements = int64_t{1} << 29;

// Throws UserError if a size is negative or the count is absurd.
int64_t element_count(const Ints& shape);
// Calls `visit` for each position in row-major order.
void for_each_position(const Ints& shape, const std::function<void(const Ints&)>& visit);

std::string to_string(Dim dim);
std::string to_string(const Shape& shape);

template <typename T>
constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

constexpr int64_t floor_div(int64_t value, int64_t divisor) {
  return value >= 0 ? value / divisor : -ceil_div(-value, divisor);
}

}  // namespace ocrc::compiler
