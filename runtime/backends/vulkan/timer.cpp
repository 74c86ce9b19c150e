#include "runtime/backends/vulkan/timer.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// Bounds the size of a command buffer and a query pool.
constexpr uint32_t kMaxDispatchesPerSubmit = 32768;

class Replayer {
 public:
  Replayer(Stream& stream, const Recording& recording, uint32_t steps)
      : stream_(stream), recording_(recording), steps_(steps) {}

  // Adds to each of `totals_us` the time that its span of steps took over all repeats. There is
  // one span for the whole program, or one for each step.
  Status time(uint32_t repeats, Span<double> totals_us) {
    const uint32_t most = std::max(kMaxDispatchesPerSubmit / steps_, 1U);
    for (uint32_t left = repeats; left != 0; left -= std::min(left, most)) {
      OCRC_TRY(time_submit(std::min(left, most), totals_us));
    }
    return OCRC_OK;
  }

 private:
  Status time_submit(uint32_t repeats, Span<double> totals_us) {
    const Device& device = stream_.device();
    const VolkDeviceTable& vk = device.vk();
    const auto spans = static_cast<uint32_t>(totals_us.size());
    const bool whole = spans == 1;
    auto info = vulkan_struct<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
    info.queryType = VK_QUERY_TYPE_TIMESTAMP;
    info.queryCount = 1 + (whole ? 1 : repeats * spans);
    Owned<VkQueryPool> pool;
    OCRC_TRY(
        pool.create(device, vk.vkCreateQueryPool, vk.vkDestroyQueryPool, info, "create a timer"));

    const auto record = [&](VkCommandBuffer commands) {
      uint32_t query = 0;
      const auto stamp = [&] {
        vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool.get(), query++);
      };
      const auto add = [&](uint32_t first, uint32_t end) {
        stream_.barrier(commands, Barrier::kKernelToKernel);
        recording_.add_steps(stream_, commands, first, end);
      };
      vk.vkCmdResetQueryPool(commands, pool.get(), 0, info.queryCount);
      add(0, steps_);  // untimed: the GPU has been idle while the host recorded
      stamp();
      for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
        for (uint32_t span = 0; span < spans; ++span) {
          add(span, whole ? steps_ : span + 1);
          if (!whole) stamp();
        }
      }
      if (whole) stamp();
      return OCRC_OK;
    };
    OCRC_TRY(stream_.execute_once(record));

    Vector<uint64_t> ticks;
    OCRC_TRY(ticks.resize(info.queryCount));
    OCRC_TRY(check(vk.vkGetQueryPoolResults(device.handle(), pool.get(), 0, info.queryCount,
                                            ticks.size() * sizeof(uint64_t), ticks.data(),
                                            sizeof(uint64_t), VK_QUERY_RESULT_64_BIT),
                   "read a timer"));
    const PhysicalDevice& physical = device.physical();
    const uint64_t valid = UINT64_MAX >> (64 - physical.timestamp_bits);
    for (size_t i = 0; i + 1 < ticks.size(); ++i) {
      const auto elapsed = static_cast<double>((ticks[i + 1] - ticks[i]) & valid);
      totals_us[i % spans] += elapsed * physical.timestamp_period_ns / 1000;
    }
    return OCRC_OK;
  }

  Stream& stream_;
  const Recording& recording_;
  uint32_t steps_;
};

}  // namespace

Status require_gpu_clock(const Device& device) {
  const PhysicalDevice& physical = device.physical();
  if (physical.timestamp_bits != 0 && physical.timestamp_period_ns > 0) return OCRC_OK;
  return fail(OCRC_UNSUPPORTED, "%s has no GPU clock. Time whole calls instead.",
              physical.info.name);
}

Status time_on_gpu(Stream& stream, const Recording& recording, uint32_t steps, uint32_t repeats,
                   Span<double> totals_us) {
  OCRC_TRY(require_gpu_clock(stream.device()));
  return Replayer(stream, recording, steps).time(repeats, totals_us);
}

}  // namespace ocrc::runtime
