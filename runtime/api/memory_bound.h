// The most device memory that a plan takes with one call in flight, worked out with no device.
#pragma once

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

// Fills in the bytes of `bound`.
Status bound_memory(const fb::Plan& plan, ocrc_memory_bound& bound);

}  // namespace ocrc::runtime
