#pragma once

#include <cstdint>

#include "runtime/plan/context.h"
#include "runtime/plan/loader.h"

namespace ocrc::runtime {

// Where one call runs, and where it adds its times.
struct Call {
  Loader& loader;
  Variant& variant;
  Context& context;
  ocrc_statistics& statistics;
  uint32_t halvings = 0;  // of each pass, when memory has run out
};

}  // namespace ocrc::runtime
