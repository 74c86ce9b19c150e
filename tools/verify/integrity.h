// The checks of a plan that need no GPU, and that are too slow or too large for the runtime.
#pragma once

#include <string>

#include "schemas/plan_generated.h"

namespace ocrc::tools {

// Every kernel is valid SPIR-V, no two live tensors overlap, and each step's result lies in its
// buffer. Returns the first fault, or nothing. The runtime's own checks must have passed.
std::string integrity_fault(const fb::Plan& plan);

}  // namespace ocrc::tools
