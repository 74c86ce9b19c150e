#pragma once

#include <cstddef>
#include <cstdint>

#include "schemas/plan_generated.h"

namespace ocrc::runtime {

// One value of what a kernel wrote. An infinite FP16 value is given as NaN.
double element_at(const uint8_t* bytes, fb::Element element, size_t index);

}  // namespace ocrc::runtime
