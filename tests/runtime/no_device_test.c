/* Shows that ocrc.h is plain C, and that a machine with no Vulkan driver gets a status and a hint.
 */
#include <stdio.h>
#include <string.h>

#include "ocrc.h"

int main(void) {
  ocrc_devices* devices = NULL;
  const ocrc_status status = ocrc_devices_list(&devices);
  puts(ocrc_error_message());
  return status == OCRC_NO_DEVICE && devices == NULL && strstr(ocrc_error_message(), "Install") ? 0
                                                                                                : 1;
}
