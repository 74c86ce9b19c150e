#include "compiler/ir/dim.h"

#include <algorithm>

#include "compiler/error.h"

namespace ocrc::compiler {

Dim operator*(Dim left, Dim right) {
  if ((left.ragged && right.ragged) || (left.cross && right.cross)) {
    fail("a size grows with the square of an open size.\n  Fix the input's size with --shape.");
  }
  Dim result{1, left.ragged || right.ragged, left.cross || right.cross};
  if (__builtin_mul_overflow(left.count, right.count, &result.count)) fail("a size is too large.");
  return result;
}

std::optional<Dim> divide(Dim dividend, Dim divisor) {
  if (divisor.count <= 0 || dividend.count % divisor.count != 0 ||
      (divisor.ragged && !dividend.ragged) || (divisor.cross && !dividend.cross)) {
    return std::nullopt;
  }
  return Dim{dividend.count / divisor.count, dividend.ragged != divisor.ragged,
             dividend.cross != divisor.cross};
}

Dim product(const Shape& shape) {
  Dim total;
  for (const Dim dim : shape) total = total * dim;
  return total;
}

int64_t element_count(const Ints& shape) {
  Dim count;  // of the axes that are not empty, so that an empty one hides no absurd size
  for (const int64_t size : shape) {
    if (size < 0) fail("a constant has a negative size.");
    count = count * Dim{std::max<int64_t>(size, 1)};
  }
  if (count.count > kMostElements)
    fail("a tensor has over {} elements, which is the limit.\n  Use a smaller model or --shape.",
         kMostElements);
  return std::ranges::count(shape, 0) > 0 ? 0 : count.count;
}

void for_each_position(const Ints& shape, const std::function<void(const Ints&)>& visit) {
  Ints position(shape.size());
  for (int64_t left = element_count(shape); left > 0; --left) {
    visit(position);
    for (size_t i = shape.size(); i-- > 0 && ++position[i] == shape[i];) position[i] = 0;
  }
}

std::string to_string(Dim dim) {
  return formatted("{}{}{}", dim.count, dim.ragged ? "g" : "", dim.cross ? "c" : "");
}

std::string to_string(const Shape& shape) {
  std::string text = "[";
  for (const Dim dim : shape) text += (text.size() > 1 ? ", " : "") + to_string(dim);
  return text + "]";
}

}  // namespace ocrc::compiler
