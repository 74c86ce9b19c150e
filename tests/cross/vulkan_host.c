/* A program with a Vulkan instance of its own, through its own volk or through the loader. */
#include <stdio.h>

#ifdef HOST_USES_VOLK
#include <volk.h>
#else
#include <vulkan/vulkan.h>
#endif

#include "ocrc.h"

static int fail(const char* message) {
  puts(message);
  return 1;
}

int main(void) {
  ocrc_devices* devices = NULL;
  if (ocrc_devices_list(&devices) != OCRC_OK) return fail(ocrc_error_message());
#ifdef HOST_USES_VOLK
  if (vkGetInstanceProcAddr != NULL) return fail("the runtime wrote to the host's volk");
  if (volkInitialize() != VK_SUCCESS) return fail("the host's volk did not start");
#endif

  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance = VK_NULL_HANDLE;
  if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) return fail("no instance");
#ifdef HOST_USES_VOLK
  volkLoadInstance(instance);
#endif
  uint32_t count = 0;
  vkEnumeratePhysicalDevices(instance, &count, NULL);
  vkDestroyInstance(instance, NULL);

  const int agree = count + 1 == ocrc_devices_count(devices); /* the CPU comes last */
  ocrc_devices_destroy(devices);
  return agree ? 0 : fail("the host and the runtime see different devices");
}
