#include "runtime/backends/vulkan/timer.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// Adds to each of `totals_us` the time that its span of steps takes over all repeats. There is one
// span for the whole program, or one for each step. The gaps between submits are left out.
class Replayer {
 public:
  Replayer(Stream& stream, const Recording& recording, Span<double> totals_us)
      : stream_(stream), recording_(recording), turns_(recording.turns()), totals_us_(totals_us) {}

  Status time(uint32_t repeats) {
    const Device& device = stream_.device();
    repeats_ = repeats;
    const uint64_t intervals = is_whole() ? 1 : uint64_t{repeats} * turns_;
    auto info = vulkan_struct<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
    info.queryType = VK_QUERY_TYPE_TIMESTAMP;
    // One for the start, and one for a span that found no room.
    info.queryCount = 2 + static_cast<uint32_t>(std::min<uint64_t>(intervals, Load::kMostSteps));
    OCRC_TRY(pool_.create(device, device.vk().vkCreateQueryPool, device.vk().vkDestroyQueryPool,
                          info, "create a timer"));
    OCRC_TRY(ticks_.resize(info.queryCount));
    while (repeats_ != 0) OCRC_TRY(time_submit());
    return OCRC_OK;
  }

 private:
  [[nodiscard]] bool is_whole() const { return totals_us_.size() == 1; }

  // Returns the number of timestamps.
  uint32_t record(VkCommandBuffer commands, Load& load) {
    const VolkDeviceTable& vk = stream_.device().vk();
    uint32_t stamps = 0;
    const auto stamp = [&] {
      vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), stamps++);
    };
    vk.vkCmdResetQueryPool(commands, pool_.get(), 0, static_cast<uint32_t>(ticks_.size()));
    // Untimed: the GPU has been idle while the host recorded.
    const bool at_start = next_.turn == 0 && next_.workgroups == 0;
    if (Cursor start;
        at_start && 2 * recording_.work() <= load.most_work && 2 * turns_ <= Load::kMostSteps)
      recording_.fill(stream_, commands, start, turns_, load);
    stamp();
    while (repeats_ != 0 && !load.full) {
      recording_.fill(stream_, commands, next_, is_whole() ? turns_ : next_.turn + 1, load);
      if (!is_whole()) stamp();
      if (next_.turn != turns_) continue;
      next_ = {};
      --repeats_;
    }
    if (is_whole()) stamp();
    return stamps;
  }

  Status time_submit() {
    const Device& device = stream_.device();
    const uint32_t first_turn = next_.turn;
    VkCommandBuffer commands = stream_.scratch();
    Load load{device.pace().most_work()};
    OCRC_TRY(stream_.begin(commands));
    const uint32_t stamps = record(commands, load);
    OCRC_TRY(stream_.end(commands));
    OCRC_TRY(stream_.execute({&commands, 1}, load.work));

    OCRC_TRY(check(device.vk().vkGetQueryPoolResults(device.handle(), pool_.get(), 0, stamps,
                                                     stamps * sizeof(uint64_t), ticks_.data(),
                                                     sizeof(uint64_t), VK_QUERY_RESULT_64_BIT),
                   "read a timer"));
    const PhysicalDevice& physical = device.physical();
    const uint64_t valid = UINT64_MAX >> (64 - physical.timestamp_bits);
    for (uint32_t i = 0; i + 1 < stamps; ++i) {
      const auto elapsed = static_cast<double>((ticks_[i + 1] - ticks_[i]) & valid);
      totals_us_[is_whole() ? 0 : recording_.step_of((first_turn + i) % turns_)] +=
          elapsed * physical.timestamp_period_ns / 1000;
    }
    return OCRC_OK;
  }

  Stream& stream_;
  const Recording& recording_;
  uint32_t turns_;
  Span<double> totals_us_;
  Owned<VkQueryPool> pool_;
  Vector<uint64_t> ticks_;
  Cursor next_;
  uint32_t repeats_ = 0;  // that are left
};

}  // namespace

Status require_gpu_clock(const Device& device) {
  const PhysicalDevice& physical = device.physical();
  if (physical.timestamp_bits != 0 && physical.timestamp_period_ns > 0) return OCRC_OK;
  return fail(OCRC_UNSUPPORTED, "%s has no GPU clock. Time whole calls instead.",
              physical.info.name);
}

Status time_on_gpu(Stream& stream, const Recording& recording, uint32_t repeats,
                   Span<double> totals_us) {
  OCRC_TRY(require_gpu_clock(stream.device()));
  return Replayer(stream, recording, totals_us).time(repeats);
}

}  // namespace ocrc::runtime
