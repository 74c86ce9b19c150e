// All host memory comes through here. A block remembers its allocator, so any thread may free it.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "runtime/base/status.h"

namespace ocrc::runtime {

// Makes `allocator` this thread's source of memory for a while. Null functions mean malloc.
class AllocatorScope {
 public:
  explicit AllocatorScope(const ocrc_allocator& allocator);
  ~AllocatorScope();
  AllocatorScope(const AllocatorScope&) = delete;
  AllocatorScope& operator=(const AllocatorScope&) = delete;

 private:
  ocrc_allocator previous_;
};

const ocrc_allocator& this_threads_allocator();

// Null when the allocator refuses or the size overflows.
void* allocate(size_t count, size_t element_size);
void release(void* memory);
[[nodiscard]] Status out_of_host_memory();

struct Destroy {
  template <typename T>
  void operator()(T* object) const {
    object->~T();
    release(object);
  }
};

template <typename T>
using Unique = std::unique_ptr<T, Destroy>;

template <typename T, typename... Arguments>
[[nodiscard]] Status make(Unique<T>& object, Arguments&&... arguments) {
  void* memory = allocate(1, sizeof(T));
  if (memory == nullptr) return out_of_host_memory();
  object.reset(new (memory) T(std::forward<Arguments>(arguments)...));
  return OCRC_OK;
}

}  // namespace ocrc::runtime
