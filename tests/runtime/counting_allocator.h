// Counts of host allocations.
#pragma once

#include <atomic>

#include "ocrc.h"

namespace ocrc::test {

struct CountingAllocator {
  std::atomic<int> calls = 0;
  int failing_call = -1;
  bool keeps_failing = false;
  std::atomic<int> live = 0;

  ocrc_allocator functions();
};

#ifdef OCRC_WRAPS_MALLOC
constexpr bool kCountsHeapCalls = true;
#else
constexpr bool kCountsHeapCalls = false;
#endif

// How often this program's own code, which includes the runtime but not the driver, has called
// malloc, calloc, realloc or new.
int heap_calls();

}  // namespace ocrc::test
