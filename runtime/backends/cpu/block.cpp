#include "runtime/backends/cpu/block.h"

#include <algorithm>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "runtime/base/numbers.h"
#include "runtime/plan/context.h"

namespace ocrc::runtime::cpu {
namespace {

// Large pages spare a first run most of its page faults, and every run its misses in the TLB.
void ask_for_large_pages([[maybe_unused]] uint8_t* first, [[maybe_unused]] size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr uintptr_t kLargePage = 2 * kMebibyte;
  const size_t skipped = -reinterpret_cast<uintptr_t>(first) % kLargePage;
  if (size >= skipped + kLargePage)
    madvise(first + skipped, (size - skipped) / kLargePage * kLargePage, MADV_HUGEPAGE);
#endif
}

}  // namespace

Status Block::grow(uint64_t size, Tally& tally) {
  const uint64_t roomy = std::max(size, grown(size_));
  reset();
  if (roomy > SIZE_MAX - kCacheLine) return out_of_host_memory();
  allocation_ = allocate(static_cast<size_t>(roomy) + kCacheLine, 1);
  if (allocation_ == nullptr) return out_of_host_memory();
  data_ =
      static_cast<uint8_t*>(allocation_) + -reinterpret_cast<uintptr_t>(allocation_) % kCacheLine;
  size_ = static_cast<size_t>(roomy);
  ask_for_large_pages(data_, size_);
  tally_ = &tally;
  const uint64_t now = tally.bytes += size_;
  for (uint64_t peak = tally.peak; peak < now && !tally.peak.compare_exchange_weak(peak, now);) {
  }
  return OCRC_OK;
}

void Block::reset() {
  if (allocation_ == nullptr) return;
  release(allocation_);
  tally_->bytes -= size_;
  allocation_ = data_ = nullptr;
  size_ = 0;
}

}  // namespace ocrc::runtime::cpu
