/* Shows that ocrc.h is plain C, and that a machine with no Vulkan driver still has its CPU. */
#include <stdio.h>

#include "ocrc.h"

int main(void) {
  ocrc_devices* devices = NULL;
  const ocrc_status status = ocrc_devices_list(&devices);
  const int has_cpu_alone =
      status == OCRC_OK && ocrc_devices_count(devices) == 1 &&
      ocrc_devices_get(devices, ocrc_devices_default(devices))->type == OCRC_DEVICE_CPU;
  puts(ocrc_error_message());
  ocrc_devices_destroy(devices);
  return has_cpu_alone ? 0 : 1;
}
