// Integers pass through a plan as floats. These conversions lose nothing, or fail.
#pragma once

#include "runtime/base/status.h"
#include "schemas/plan_generated.h"

namespace ocrc::runtime {

size_t scalar_bytes(ocrc_scalar type);

// Fails if the port cannot take one of the tensor's values.
Status check_values(const fb::Port& port, const ocrc_tensor& tensor);

// Of `count` of the tensor's values, from `first` on.
void write_floats(const ocrc_tensor& tensor, size_t first, size_t count, float* to);

// Of an output's `data`, in its type.
Status write_integers(const fb::Port& port, const ocrc_tensor& tensor, void* to);

}  // namespace ocrc::runtime
