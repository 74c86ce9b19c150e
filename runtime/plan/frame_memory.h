// Memory that a caller fills with a picture, and that both the host and a back end can read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/base/memory.h"

namespace ocrc::runtime {

struct FrameMemory {
  virtual ~FrameMemory() = default;

  [[nodiscard]] bool holds(const uint8_t* first, uint64_t count) const {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(first) - reinterpret_cast<uintptr_t>(bytes);
    return offset < size && count <= size - offset;
  }

  uint8_t* bytes = nullptr;  // kPortSlack more may be read past their end
  size_t size = 0;
  uint64_t number = 0;  // unlike its address, never given to another
};

}  // namespace ocrc::runtime
