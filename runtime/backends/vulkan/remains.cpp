#include "runtime/backends/vulkan/remains.h"

#include <mutex>
#include <utility>

namespace ocrc::runtime {
namespace {

// One hang may be an accident that a new engine escapes. After a second, more would only pile up.
constexpr uint32_t kMostOnOneGpu = 2;

std::mutex remains_mutex;
Remains* first_remains = nullptr;

}  // namespace

Remains* Remains::create(Instance& instance, const PhysicalDevice& physical, VkDevice device,
                         const VolkDeviceTable& vk, VkFence last) {
  const AllocatorScope from_malloc({});
  const std::lock_guard<std::mutex> lock(remains_mutex);
  Unique<Remains> made;
  if (make(made) != OCRC_OK || instance.share_heir(made->instance_) != OCRC_OK) return nullptr;
  made->index_ = physical.info.index;
  made->device_ = device;
  made->last_ = last;
  made->status_of_ = vk.vkGetFenceStatus;
  made->destroy_device_ = vk.vkDestroyDevice;
  made->add(DeviceObject::of(last, vk.vkDestroyFence));
  return made.release();
}

void Remains::add(DeviceObject object) {
  const AllocatorScope from_malloc({});
  [[maybe_unused]] const Status or_else_it_leaks = objects_.push(object);
}

void Remains::leave() {
  const std::lock_guard<std::mutex> lock(remains_mutex);
  next_ = std::exchange(first_remains, this);
}

Status Remains::clear_for(const PhysicalDevice& physical) {
  const std::lock_guard<std::mutex> lock(remains_mutex);
  uint32_t running = 0;
  for (Remains** link = &first_remains; *link != nullptr;) {
    Remains* remains = *link;
    const VkResult state = remains->status_of_(remains->device_, remains->last_);
    if (state != VK_SUCCESS && state != VK_ERROR_DEVICE_LOST) {
      if (remains->index_ == physical.info.index) ++running;
      link = &remains->next_;
      continue;
    }
    for (const DeviceObject& object : remains->objects_)
      object.destructor(remains->device_, object.handle, nullptr);
    remains->destroy_device_(remains->device_, nullptr);
    *link = remains->next_;
    Destroy()(remains);
  }
  if (running < kMostOnOneGpu) return OCRC_OK;
  return fail(OCRC_TIMEOUT, "%s is still busy with work that timed out. Try again later.",
              physical.info.name);
}

}  // namespace ocrc::runtime
