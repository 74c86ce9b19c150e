// An engine's frames. Any thread may use them.
#pragma once

#include <mutex>

#include "runtime/plan/backend.h"

namespace ocrc::runtime {

class Frames {
 public:
  Frames() = default;
  ~Frames();
  Frames(const Frames&) = delete;
  Frames& operator=(const Frames&) = delete;

  Status create(Backend& backend, size_t size, uint8_t*& bytes);
  // Does nothing unless a frame starts there.
  void destroy(const uint8_t* bytes);
  // Null if none holds that byte.
  [[nodiscard]] const FrameMemory* holding(const uint8_t* byte);

 private:
  std::mutex mutex_;
  Vector<FrameMemory*> frames_;
  uint64_t made_ = 0;
};

}  // namespace ocrc::runtime
