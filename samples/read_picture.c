/* Prints the text in a binary PGM or PPM picture: read_picture PLAN PICTURE [CACHE_FOLDER] */
#include <stdio.h>
#include <stdlib.h>

#include "ocrc.h"
#include "pnm.h"

static ocrc_status print_text(const char* plan, const char* cache_folder, const ocrc_image* image) {
  const ocrc_engine_options options = {.struct_size = sizeof(options),
                                       .cache_folder = cache_folder};
  ocrc_engine* engine = NULL;
  ocrc_result* page = NULL;
  ocrc_status status = ocrc_engine_from_file(plan, &options, &engine);
  if (status == OCRC_OK) status = ocrc_read(engine, image, NULL, &page);
  if (status == OCRC_OK) {
    for (uint32_t i = 0; i < ocrc_result_line_count(page); ++i) {
      puts(ocrc_result_line(page, i)->text);
    }
  } else {
    fprintf(stderr, "error: %s\n", ocrc_error_message());
  }
  ocrc_result_destroy(page);
  ocrc_engine_destroy(engine);
  return status;
}

int main(int count, char** arguments) {
  if (count != 3 && count != 4) {
    fputs("usage: read_picture PLAN PICTURE [CACHE_FOLDER]\n", stderr);
    return 2;
  }
  ocrc_image image = {0};
  uint8_t* pixels = pnm_load(arguments[2], &image);
  if (pixels == NULL) return 1;
  const ocrc_status status = print_text(arguments[1], count == 4 ? arguments[3] : NULL, &image);
  free(pixels);
  return status == OCRC_OK ? 0 : 1;
}
