// Devices that stall, hang, slip, are lost or cannot be made, at a moment that a test chooses
// through a file.
#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <thread>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {
namespace {

bool take_a_byte(const std::filesystem::path& file) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!exists(file) || is_empty(file)) return false;
  resize_file(file, file_size(file) - 1);
  return true;
}

}  // namespace

void stall_while(const std::string& path, DeviceCalls& calls) {
  wrap(calls.vkQueueSubmit, [path](const auto& next, auto... arguments) {
    while (std::filesystem::exists(path)) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return next(arguments...);
  });
}

// A wait gives up at once, so that a test need not sit through time-outs.
void hang_while(const std::string& path, DeviceCalls& calls) {
  wrap(calls.vkWaitForFences, [path](const auto& next, auto... arguments) {
    return std::filesystem::exists(path) ? VK_TIMEOUT : next(arguments...);
  });
  wrap(calls.vkGetFenceStatus, [path](const auto& next, auto... arguments) {
    return std::filesystem::exists(path) ? VK_NOT_READY : next(arguments...);
  });
}

void drop_submits(const std::string& path, DeviceCalls& calls) {
  wrap(calls.vkQueueSubmit, [path](const auto& next, VkQueue queue, uint32_t count,
                                   const VkSubmitInfo* submits, VkFence fence) {
    return next(queue, take_a_byte(path) ? 0 : count, submits, fence);
  });
}

void lose_devices(const std::string& path, DeviceCalls& calls) {
  const auto lost = std::make_shared<std::atomic<bool>>();
  wrap(calls.vkQueueSubmit, [path, lost](const auto& next, auto... arguments) {
    if (!*lost && take_a_byte(path)) *lost = true;
    return *lost ? VK_ERROR_DEVICE_LOST : next(arguments...);
  });
}

void refuse_devices_while(const std::string& path, InstanceCalls& calls) {
  wrap(calls.vkCreateDevice, [path](const auto& next, auto... arguments) {
    return std::filesystem::exists(path) ? VK_ERROR_INITIALIZATION_FAILED : next(arguments...);
  });
}

}  // namespace ocrc::layer
