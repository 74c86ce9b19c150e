#include "compiler/import/constant.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "compiler/error.h"

namespace ocrc::compiler {

Shape Constant::dims() const {
  Shape result;
  for (const int64_t size : shape) result.push_back({size});
  return result;
}

std::vector<float> Constant::as_floats() const {
  if (!integer) return floats;
  const Ints values = as_ints();
  return {values.begin(), values.end()};
}

Ints Constant::as_ints() const {
  if (integer) return fixed_sizes(integers);
  Ints values;
  for (const float value : floats) {
    if (!(std::abs(value) < 0x1p63F)) fail("{} cannot be an integer.", value);
    values.push_back(static_cast<int64_t>(value));
  }
  return values;
}

void Constant::append_from(const Constant& other, size_t index) {
  if (integer != other.integer) fail("its operands have different types.");
  if (integer) {
    integers.push_back(other.integers.at(index));
  } else {
    floats.push_back(other.floats.at(index));
  }
}

Constant Constant::gather(const Ints& new_shape,
                          const std::function<int64_t(const Ints&)>& index) const {
  limit_growth(element_count(new_shape), size());
  Constant result{new_shape, integer};
  for_each_position(new_shape,
                    [&](const Ints& position) { result.append_from(*this, index(position)); });
  return result;
}

namespace {

// The element at each position is the source's at the sum of its coordinates times `strides`.
Constant strided(const Constant& source, const Ints& shape, const Ints& strides) {
  Constant result{shape, source.integer};
  const auto copy = [&](const auto& from, auto& to) {
    to.resize(element_count(shape));
    Ints position(shape.size());
    int64_t index = 0;
    for (auto& element : to) {
      element = from[index];
      for (size_t i = shape.size(); i-- > 0; position[i] = 0) {
        index += strides[i];
        if (++position[i] < shape[i]) break;
        index -= strides[i] * shape[i];
      }
    }
  };
  source.integer ? copy(source.integers, result.integers) : copy(source.floats, result.floats);
  return result;
}

int64_t stride_of(const Ints& shape, size_t axis) {
  return element_count({shape.begin() + static_cast<ptrdiff_t>(axis) + 1, shape.end()});
}

}  // namespace

Constant Constant::broadcast_to(const Ints& new_shape, size_t justified) const {
  if (new_shape == shape) return *this;
  limit_growth(element_count(new_shape), std::max(size(), justified));
  Ints strides(new_shape.size() - shape.size());
  for (size_t i = 0; i < shape.size(); ++i)
    strides.push_back(shape[i] == 1 ? 0 : stride_of(shape, i));
  return strided(*this, new_shape, strides);
}

Constant Constant::transposed(const Ints& permutation) const {
  Ints new_shape;
  Ints strides;
  for (const int64_t axis : permutation) {
    new_shape.push_back(shape[axis]);
    strides.push_back(stride_of(shape, axis));
  }
  return strided(*this, new_shape, strides);
}

Constant integers(Ints shape, const Ints& values) {
  return {std::move(shape), true, {}, Constant{values}.dims(), Type::kInt64};
}

Constant counting(const Ints& shape) {
  limit_growth(element_count(shape));
  Ints values(element_count(shape));
  std::iota(values.begin(), values.end(), 0);
  return integers(shape, values);
}

void limit_growth(int64_t elements, size_t source_elements) {
  constexpr int64_t kMostComputed = int64_t{1} << 24;
  if (elements > kMostComputed && std::cmp_greater(elements, source_elements)) {
    fail(
        "it would make a constant of {} elements; the limit is {}.\n"
        "  Use a smaller --shape, or store that constant in the model.",
        elements, kMostComputed);
  }
}

Ints fixed_sizes(const Shape& shape) {
  Ints sizes;
  for (const Dim dim : shape) {
    if (dim.open()) fail("it needs a size that is open.\n  Fix the input's size with --shape.");
    sizes.push_back(dim.count);
  }
  return sizes;
}

int64_t flat_index(const Ints& shape, const Ints& position) {
  int64_t index = 0;
  for (size_t i = 0; i < shape.size(); ++i) index = index * shape[i] + position[i];
  return index;
}

Shape broadcast_shape(const Shape& left, const Shape& right) {
  Shape result(std::max(left.size(), right.size()));
  for (size_t back = 1; back <= result.size(); ++back) {
    const Dim a = back <= left.size() ? left[left.size() - back] : Dim{};
    const Dim b = back <= right.size() ? right[right.size() - back] : Dim{};
    if (a != b && !a.is(1) && !b.is(1)) {
      fail("shapes {} and {} do not broadcast.{}", to_string(left), to_string(right),
           a.open() || b.open() ? "\n  Fix the input's size with --shape." : "");
    }
    result[result.size() - back] = a.is(1) ? b : a;
  }
  return result;
}

}  // namespace ocrc::compiler
