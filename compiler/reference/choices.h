// The interpreter's operations in which values decide what is taken.
#pragma once

#include "compiler/ir/operations.h"
#include "compiler/reference/array.h"

namespace ocrc::compiler {

// `weights` may be null.
void pick_rows(const Array& indices, const Array* weights, std::span<const float> table,
               Array& output);
void pick_channels(const Array& values, const Array& indices, Array& output);
// `output` holds the data already.
void scatter(Scatter::Merge merge, const Array& indices, const Array& updates, Array& output);
void rank(const Array& values, Array& output);
void suppress(const Array& boxes, const Array& scores, const Array& limits, Array& output);

}  // namespace ocrc::compiler
