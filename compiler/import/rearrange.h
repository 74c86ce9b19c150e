// Rearrangements of values of any kind. Constants are folded, and views are copied only if need be.
#pragma once

#include <vector>

#include "compiler/import/site.h"

namespace ocrc::compiler {

Value reshape(Builder& builder, const Value& value, const Shape& shape);
Value transpose(Builder& builder, const Value& value, const Ints& permutation);
// `shape` is one that the value's broadcasts to.
Value expand(Builder& builder, const Value& value, const Shape& shape);
Value slice(Builder& builder, const Value& value, int axis, int64_t start, int64_t count,
            int64_t step = 1);
// Along an axis that may be open.
Value reversed(Builder& builder, const Value& value, int axis);
// The positions `indices` along an axis.
Value pick(Builder& builder, const Value& value, int axis, const Ints& indices);
// The parts' shapes differ only along `axis`.
Value concatenate(Builder& builder, std::vector<Value> parts, int axis);

// The permutation that swaps two axes.
Ints swapping(int first, int second, size_t rank);

}  // namespace ocrc::compiler
