// Reductions over any axes, for the operators that are built from them.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

// A mean, sum or maximum. The reduced axes stay, with a size of 1.
View reduce(Builder& builder, const Value& value, AcrossChannels::Kind kind, const Ints& axes);
// Softmax or LayerNorm over axes [first, last).
View normalise(Builder& builder, const View& view, int first, int last, AcrossChannels operation);
// Over axes [first, last). It is put off where it may be part of attention.
Value softmax(Builder& builder, const Value& value, int first, int last);

}  // namespace ocrc::compiler
