/* Opens the plan that is built in, which checks every byte of it, and says what it found. */
#include <stdio.h>
#include <string.h>

#include "app-plan.h"
#include "ocrc.h"

int main(void) {
  ocrc_engine* engine = NULL;
  ocrc_engine_info info;
  memset(&info, 0, sizeof(info));
  info.struct_size = sizeof(info);
  if (ocrc_engine_from_memory(app_plan_data(), app_plan_size(), NULL, &engine) != OCRC_OK ||
      ocrc_engine_get_info(engine, &info) != OCRC_OK) {
    fputs(ocrc_error_message(), stderr);
    return 1;
  }
  printf("ocrc %s: %s, %lu bytes\n", ocrc_version(), info.variant, (unsigned long)app_plan_size());
  ocrc_engine_destroy(engine);
  return 0;
}
