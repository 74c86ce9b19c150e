#include "runtime/backends/vulkan/vulkan.h"

namespace ocrc::runtime {

Status check(VkResult result, const char* action) {
  switch (result) {
    case VK_SUCCESS:
      return OCRC_OK;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return fail(OCRC_OUT_OF_MEMORY,
                  "could not %s: out of %s memory. Free some, or use a smaller model or fewer "
                  "pages in flight.",
                  action, result == VK_ERROR_OUT_OF_HOST_MEMORY ? "host" : "GPU");
    case VK_ERROR_DEVICE_LOST:
      return fail(OCRC_DEVICE_LOST,
                  "could not %s: the GPU was reset or removed. Destroy this engine and make a new "
                  "one.",
                  action);
    default:
      return fail(OCRC_DRIVER_ERROR,
                  "could not %s: the driver returned VkResult %d. Update the driver, or choose "
                  "another device.",
                  action, static_cast<int>(result));
  }
}

}  // namespace ocrc::runtime
