#include "runtime/api/frames.h"

namespace ocrc::runtime {

Frames::~Frames() {
  for (FrameMemory* frame : frames_) Destroy()(frame);
}

Status Frames::create(Backend& backend, size_t size, uint8_t*& bytes) {
  constexpr uint64_t kLargestPicture = uint64_t{4} * OCRC_MAX_PIXELS;
  if (size == 0 || size > kLargestPicture) {
    return fail(size == 0 ? OCRC_INVALID_ARGUMENT : OCRC_TOO_LARGE,
                "a frame cannot have %zu bytes. Give its picture's size, up to 1 GiB.", size);
  }
  OCRC_TRY(backend.alive());
  Unique<FrameMemory> frame;
  OCRC_TRY(backend.make_frame(size, frame));
  frame->size = size;
  const std::lock_guard<std::mutex> lock(mutex_);
  frame->number = ++made_;
  OCRC_TRY(frames_.push(frame.get()));
  bytes = frame.release()->bytes;
  return OCRC_OK;
}

void Frames::destroy(const uint8_t* bytes) {
  Unique<FrameMemory> found;  // goes once the lock is free
  const std::lock_guard<std::mutex> lock(mutex_);
  for (FrameMemory*& frame : frames_) {
    if (frame->bytes != bytes) continue;
    found.reset(std::exchange(frame, frames_.back()));
    return frames_.truncate(frames_.size() - 1);
  }
}

const FrameMemory* Frames::holding(const uint8_t* byte) {
  const std::lock_guard<std::mutex> lock(mutex_);
  for (const FrameMemory* frame : frames_) {
    if (frame->holds(byte, 1)) return frame;
  }
  return nullptr;
}

}  // namespace ocrc::runtime
