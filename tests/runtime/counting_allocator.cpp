#include "tests/runtime/counting_allocator.h"

#include <atomic>
#include <cstdlib>

namespace {
std::atomic<int> heap_call_count = 0;
}

#ifdef OCRC_WRAPS_MALLOC
// The linker's --wrap sends calls here.
#define OCRC_WRAP(name, parameters, arguments) \
  extern "C" void* __real_##name parameters;   \
  extern "C" void* __wrap_##name parameters {  \
    ++heap_call_count;                         \
    return __real_##name arguments;            \
  }
OCRC_WRAP(malloc, (size_t size), (size))
OCRC_WRAP(calloc, (size_t count, size_t size), (count, size))
OCRC_WRAP(realloc, (void* memory, size_t size), (memory, size))
OCRC_WRAP(_Znwm, (size_t size), (size))  // new
OCRC_WRAP(_Znam, (size_t size), (size))  // new[]
#endif

namespace ocrc::test {

ocrc_allocator CountingAllocator::functions() {
  return {[](void* user, size_t size) -> void* {
            auto& self = *static_cast<CountingAllocator*>(user);
            const int call = self.calls++;
            const bool later = self.failing_call >= 0 && call > self.failing_call;
            if (call == self.failing_call || (later && self.keeps_failing)) return nullptr;
            ++self.live;
            return std::malloc(size);
          },
          [](void* user, void* memory) {
            --static_cast<CountingAllocator*>(user)->live;
            std::free(memory);
          },
          this};
}

int heap_calls() { return heap_call_count; }

}  // namespace ocrc::test
