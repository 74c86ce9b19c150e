#include "runtime/base/memory.h"

#include <cstdint>
#include <cstdlib>

namespace ocrc::runtime {
namespace {

struct alignas(std::max_align_t) BlockHeader {
  void (*release)(void* user, void* memory);
  void* user;
};

thread_local ocrc_allocator thread_allocator;

}  // namespace

AllocatorScope::AllocatorScope(const ocrc_allocator& allocator) : previous_(thread_allocator) {
  thread_allocator = allocator;
}

AllocatorScope::~AllocatorScope() { thread_allocator = previous_; }

const ocrc_allocator& this_threads_allocator() { return thread_allocator; }

void* allocate(size_t count, size_t element_size) {
  if (count > (SIZE_MAX - sizeof(BlockHeader)) / element_size) return nullptr;
  const size_t size = sizeof(BlockHeader) + count * element_size;
  const ocrc_allocator& source = thread_allocator;
  void* block = source.allocate != nullptr ? source.allocate(source.user, size) : std::malloc(size);
  if (block == nullptr) return nullptr;
  return new (block) BlockHeader{source.release, source.user} + 1;
}

void release(void* memory) {
  if (memory == nullptr) return;
  BlockHeader* header = static_cast<BlockHeader*>(memory) - 1;
  if (header->release != nullptr) {
    header->release(header->user, header);
  } else {
    std::free(header);
  }
}

Status out_of_host_memory() {
  return fail(OCRC_OUT_OF_MEMORY, "out of host memory. Free some, or use a smaller input.");
}

}  // namespace ocrc::runtime
