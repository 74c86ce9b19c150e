#pragma once

#include <cstdint>

namespace ocrc::runtime {

// How many threads this process can keep busy, by its affinity and its container's quota.
uint32_t usable_cores();

}  // namespace ocrc::runtime
