/* Prints the text in a binary PGM or PPM picture: read_picture PLAN PICTURE [CACHE_FOLDER] */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "ocrc.h"

/* The next number of the header, with the one space after it; 0 if there is none. */
static uint32_t read_number(FILE* file) {
  int next = fgetc(file);
  for (int in_comment = 0; next != EOF; next = fgetc(file)) {
    in_comment = next == '#' || (in_comment && next != '\n');
    if (!in_comment && !isspace(next)) break;
  }
  uint32_t number = 0;
  for (; isdigit(next) && number <= OCRC_MAX_SIDE; next = fgetc(file)) {
    number = number * 10 + (uint32_t)(next - '0');
  }
  return isspace(next) ? number : 0;
}

/* Describes the picture in `image` and returns its pixels, for the caller to free; or NULL. */
static uint8_t* read_pixels(FILE* file, ocrc_image* image) {
  const int kind = fgetc(file) == 'P' ? fgetc(file) : 0;
  if (kind != '5' && kind != '6') return NULL;
  image->format = kind == '5' ? OCRC_PIXELS_GREY8 : OCRC_PIXELS_RGB8;
  image->width = read_number(file);
  image->height = read_number(file);
  const uint64_t area = (uint64_t)image->width * image->height;
  if (read_number(file) != 255 || area == 0 || area > OCRC_MAX_PIXELS) return NULL;

  image->pixels_size = (size_t)area * (kind == '5' ? 1 : 3);
  uint8_t* pixels = malloc(image->pixels_size);
  if (pixels == NULL || fread(pixels, image->pixels_size, 1, file) != 1) {
    free(pixels);
    return NULL;
  }
  image->pixels = pixels;
  return pixels;
}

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
  FILE* file = fopen(arguments[2], "rb");
  if (file == NULL) {
    perror(arguments[2]);
    return 1;
  }
  ocrc_image image = {.struct_size = sizeof(image)};
  uint8_t* pixels = read_pixels(file, &image);
  fclose(file);
  if (pixels == NULL) {
    fprintf(stderr, "error: %s is not a whole 8-bit binary PGM or PPM picture.\n", arguments[2]);
    return 1;
  }
  const ocrc_status status = print_text(arguments[1], count == 4 ? arguments[3] : NULL, &image);
  free(pixels);
  return status == OCRC_OK ? 0 : 1;
}
