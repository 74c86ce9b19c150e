// A slow GPU, which is reset when one submit takes too long. A submit's time is counted from its
// workgroups, so the load on the machine cannot set the watchdog off.
#include <chrono>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {
namespace {

struct Dispatches {
  uint64_t direct_workgroups = 0;
  std::vector<std::pair<VkBuffer, VkDeviceSize>> indirect;
};

struct Ledger {
  std::mutex mutex;
  std::map<VkBuffer, const uint8_t*> contents;
  std::map<VkCommandBuffer, Dispatches> recorded;

  // Once the submit has run, since it may copy its own arguments into place.
  uint64_t workgroups_of(const VkSubmitInfo& submit) {
    const std::lock_guard lock(mutex);
    uint64_t total = 0;
    for (VkCommandBuffer commands : std::span(submit.pCommandBuffers, submit.commandBufferCount)) {
      total += recorded[commands].direct_workgroups;
      for (const auto& [buffer, offset] : recorded[commands].indirect) {
        VkDispatchIndirectCommand grid;
        std::memcpy(&grid, contents.at(buffer) + offset, sizeof(grid));
        total += uint64_t{grid.x} * grid.y * grid.z;
      }
    }
    return total;
  }
};

void keep_ledger(const std::shared_ptr<Ledger>& ledger, DeviceCalls& calls) {
  // Lavapipe maps any memory, and any number of times.
  wrap(calls.vkBindBufferMemory,
       [ledger, map = calls.vkMapMemory](const auto& next, VkDevice device, VkBuffer buffer,
                                         VkDeviceMemory memory, VkDeviceSize offset) {
         void* contents = nullptr;
         map(device, memory, offset, VK_WHOLE_SIZE, 0, &contents);
         const std::lock_guard lock(ledger->mutex);
         ledger->contents[buffer] = static_cast<const uint8_t*>(contents);
         return next(device, buffer, memory, offset);
       });
  wrap(calls.vkBeginCommandBuffer, [ledger](const auto& next, VkCommandBuffer commands, auto info) {
    const std::lock_guard lock(ledger->mutex);
    ledger->recorded[commands] = {};
    return next(commands, info);
  });
  wrap(calls.vkCmdDispatchIndirect,
       [ledger](const auto& next, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
         const std::lock_guard lock(ledger->mutex);
         ledger->recorded[commands].indirect.emplace_back(buffer, offset);
         next(commands, buffer, offset);
       });
  const auto count = [ledger](VkCommandBuffer commands, uint64_t x, uint64_t y, uint64_t z) {
    const std::lock_guard lock(ledger->mutex);
    ledger->recorded[commands].direct_workgroups += x * y * z;
  };
  wrap(calls.vkCmdDispatch,
       [count](const auto& next, VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
         count(commands, x, y, z);
         next(commands, x, y, z);
       });
  wrap(calls.vkCmdDispatchBase,
       [count](const auto& next, VkCommandBuffer commands, uint32_t base_x, uint32_t base_y,
               uint32_t base_z, uint32_t x, uint32_t y, uint32_t z) {
         count(commands, x, y, z);
         next(commands, base_x, base_y, base_z, x, y, z);
       });
}

}  // namespace

void add_watchdog(const std::string& times, DeviceCalls& calls) {
  const std::vector<std::string> parts = split_at_commas(times);
  const std::chrono::duration<double, std::micro> each(std::stod(parts.at(0)));
  const std::chrono::milliseconds limit(std::stoi(parts.at(1)));
  const auto ledger = std::make_shared<Ledger>();
  keep_ledger(ledger, calls);
  wrap(calls.vkQueueSubmit,
       [=, wait = calls.vkQueueWaitIdle](const auto& next, VkQueue queue, uint32_t count,
                                         const VkSubmitInfo* submits, VkFence fence) {
         const auto start = std::chrono::steady_clock::now();
         const VkResult result = next(queue, count, submits, fence);
         if (result != VK_SUCCESS) return result;
         wait(queue);
         uint64_t workgroups = 0;
         for (const VkSubmitInfo& submit : std::span(submits, count))
           workgroups += ledger->workgroups_of(submit);
         const auto time = each * static_cast<double>(workgroups);
         if (time > limit) return VK_ERROR_DEVICE_LOST;
         std::this_thread::sleep_until(start + time);
         return VK_SUCCESS;
       });
}

}  // namespace ocrc::layer
