// Memory for weights and tensors: aligned to a cache line, and counted.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/base/memory.h"

namespace ocrc::runtime::cpu {

constexpr size_t kCacheLine = 64;

struct Tally {
  std::atomic<uint64_t> bytes{0};
  std::atomic<uint64_t> peak{0};
};

class Block {
 public:
  Block() = default;
  ~Block() { reset(); }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // Growing loses its contents; after a failure it is empty.
  Status reserve(uint64_t size, Tally& tally) {
    return size <= size_ ? OCRC_OK : grow(size, tally);
  }
  void reset();

  [[nodiscard]] uint8_t* data() const { return data_; }
  [[nodiscard]] float* floats() const { return reinterpret_cast<float*>(data_); }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  Status grow(uint64_t size, Tally& tally);

  void* allocation_ = nullptr;
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
  Tally* tally_ = nullptr;
};

}  // namespace ocrc::runtime::cpu
