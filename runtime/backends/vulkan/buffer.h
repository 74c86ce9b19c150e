// Buffers, each with a memory allocation of its own.
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/device.h"
#include "runtime/plan/layout.h"

namespace ocrc::runtime {

enum class Memory : uint8_t {
  kDevice,        // the GPU's alone
  kDeviceMapped,  // the GPU's, written by the host; not every device has it
  kStaging,       // the host's, written by it and read by the GPU
  kReadback,      // the host's, read by it through its caches
};

class Buffer {
 public:
  Buffer() = default;
  ~Buffer() { reset(); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  // Frees what it held first, so that the two never add up. After a failure it is empty.
  Status create(Device& device, uint64_t size, Memory kind);
  void reset();

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  [[nodiscard]] uint64_t size() const { return size_; }
  [[nodiscard]] uint8_t* mapped() const { return mapped_; }
  // After the host's writes, and before its reads, of the first `bytes` bytes.
  [[nodiscard]] Status flush(uint64_t bytes) const;
  [[nodiscard]] Status invalidate(uint64_t bytes) const;

 private:
  Status allocate_and_bind(uint64_t size, Memory kind);
  [[nodiscard]] Status synchronise(PFN_vkFlushMappedMemoryRanges function, uint64_t bytes) const;

  Device* device_ = nullptr;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  uint64_t size_ = 0;
  uint64_t allocated_ = 0;
  uint8_t* mapped_ = nullptr;
  bool coherent_ = true;
};

// GPU memory that the host fills: directly where it can, else through a staging buffer.
class UploadBuffer {
 public:
  Status create(Device& device, uint64_t size);
  void reset();

  [[nodiscard]] VkBuffer handle() const { return target_.handle(); }
  [[nodiscard]] uint64_t size() const { return target_.size(); }

  // Where to write `size` bytes. The memory may be uncached: never read it.
  uint8_t* write(uint64_t offset, uint64_t size);
  void discard_writes() { written_ = 0; }
  [[nodiscard]] bool needs_copy() const { return written_ != 0 && staging_.size() != 0; }
  // Hands the writes to the GPU. `commands` is used only if needs_copy().
  Status publish(const Device& device, VkCommandBuffer commands);
  // For a buffer that will not be written again, once the GPU has made the copy.
  void drop_staging() { staging_.reset(); }

 private:
  [[nodiscard]] const Buffer& host_side() const {
    return staging_.size() != 0 ? staging_ : target_;
  }

  Buffer target_;
  Buffer staging_;
  uint64_t written_ = 0;  // the end of the unpublished writes
};

}  // namespace ocrc::runtime
