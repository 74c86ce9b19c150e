/* Opens a plan by a UTF-8 path, in a program whose code page on Windows is not UTF-8. */
#include <stdio.h>

#include "ocrc.h"

int main(void) {
  const ocrc_engine_options options = {.struct_size = sizeof(options), .cache_folder = "缓存/é"};
  ocrc_engine* engine = NULL;
  const ocrc_status status = ocrc_engine_from_file("计划 é.ocrplan", &options, &engine);
  fputs(ocrc_error_message(), stderr);
  ocrc_engine_destroy(engine);
  return (int)status;
}
