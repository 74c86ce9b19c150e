// Matrix products of values of any kind.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

// As NumPy's matmul, for operands of at least two dimensions.
Value multiply(Builder& builder, const Value& left, const Value& right);

}  // namespace ocrc::compiler
