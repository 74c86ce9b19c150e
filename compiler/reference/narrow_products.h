// What a CPU's narrow products make of a convolution's operands.
#pragma once

#include <vector>

#include "compiler/ir/operations.h"
#include "compiler/reference/array.h"

namespace ocrc::compiler {

Array narrowed_input(Array input, Operands operands);
// With its weights rounded, and its bias put right for what that does to its input's means.
Conv narrowed(const Conv& conv);

// The relative L2 error that narrowing adds to its output, taking the roundings to be independent.
double narrowing_error(const Conv& conv, const Array& input, const Array& output);

std::vector<float> channel_means(const Array& array);

}  // namespace ocrc::compiler
