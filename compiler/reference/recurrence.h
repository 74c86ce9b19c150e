// The interpreter's recurrent layers.
#pragma once

#include "compiler/ir/operations.h"
#include "compiler/reference/array.h"

namespace ocrc::compiler {

void recur(const Recurrence& layer, const Array& steps, const Array& start, Array& output);

}  // namespace ocrc::compiler
