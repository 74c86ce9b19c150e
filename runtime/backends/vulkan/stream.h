// One thread's way to the GPU: command buffers and a fence.
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/device.h"

namespace ocrc::runtime {

// Which earlier writes a barrier makes visible to what.
enum class Barrier : uint8_t {
  kKernelToKernel,
  kKernelToHost,
  kKernelToCopy,
  kCopyToKernel,
  kCopyToHost,
};

class Stream {
 public:
  Status create(Device& device);

  [[nodiscard]] Device& device() const { return *device_; }
  // The buffer lives as long as the stream.
  Status allocate(VkCommandBuffer& commands);
  // A buffer for commands that are recorded afresh each time.
  [[nodiscard]] VkCommandBuffer scratch() const { return scratch_; }

  // Discards what `commands` held.
  Status begin(VkCommandBuffer commands) const;
  void barrier(VkCommandBuffer commands, Barrier kind) const;
  Status end(VkCommandBuffer commands) const;

  // Returns once the GPU has finished. The time that `work` took sets the device's pace.
  Status execute(Span<const VkCommandBuffer> commands, double work);
  // Records `record(commands)`, which returns a status, and executes it.
  template <typename Record>
  Status execute_once(Record record) {
    OCRC_TRY(begin(scratch_));
    OCRC_TRY(record(scratch_));
    OCRC_TRY(end(scratch_));
    return execute({&scratch_, 1}, 0);
  }

  // These count up from creation.
  [[nodiscard]] uint32_t submits() const { return submits_; }
  [[nodiscard]] double waited_us() const { return waited_us_; }
  // For work of this stream's that another one has submitted.
  void count_submit() { ++submits_; }

  Errand* errand = nullptr;  // done between a submit and the wait for it

 private:
  Device* device_ = nullptr;
  uint32_t submits_ = 0;
  double waited_us_ = 0;
  Owned<VkCommandPool> pool_;
  Owned<VkFence> fence_;
  VkCommandBuffer scratch_ = VK_NULL_HANDLE;
};

}  // namespace ocrc::runtime
