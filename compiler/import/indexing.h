// Takes and puts elements at indices that may be known only at run time.
#pragma once

#include "compiler/import/arithmetic.h"

namespace ocrc::compiler {

// Indices may count from the end of an axis. Those that are constant are checked.
Formula from_start(const Formula& indices, int64_t size);

// From a table of [rows, width] and indices of any shape: that shape, and then the width.
Value rows_at(Builder& builder, const Value& table, const Value& indices);
// Likewise, but the rows along the indices' last axis are weighted and added up.
Value blend_rows(Builder& builder, const Value& table, const Value& indices, const Value& weights);

// In these two, the operands differ only in their size along `axis`.
Value elements_at(Builder& builder, const Value& values, const Value& indices, int axis);
Value scattered(Builder& builder, const Value& data, const Value& indices, const Value& updates,
                int axis, Scatter::Merge merge = Scatter::Merge::kReplace);

// The indices of the `count` largest along an axis, from the largest; of equal ones, the first.
Value top_indices(Builder& builder, const Value& values, int axis, int64_t count);

}  // namespace ocrc::compiler
