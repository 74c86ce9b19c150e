/* Loads binary PGM and PPM pictures, so that the samples need no library but ocrc. */
#ifndef SAMPLES_PNM_H_
#define SAMPLES_PNM_H_

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "ocrc.h"

/* NOLINTBEGIN(modernize-*): this is C too */

/* The next number of the header, with the one space after it; 0 if there is none. */
static inline uint32_t pnm_number(FILE* file) {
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

static inline uint8_t* pnm_pixels(FILE* file, ocrc_image* image) {
  const int kind = fgetc(file) == 'P' ? fgetc(file) : 0;
  if (kind != '5' && kind != '6') return NULL;
  image->format = kind == '5' ? OCRC_PIXELS_GREY8 : OCRC_PIXELS_RGB8;
  image->width = pnm_number(file);
  image->height = pnm_number(file);
  const uint64_t area = (uint64_t)image->width * image->height;
  if (pnm_number(file) != 255 || area == 0 || area > OCRC_MAX_PIXELS) return NULL;

  image->pixels_size = (size_t)area * (kind == '5' ? 1 : 3);
  uint8_t* pixels = (uint8_t*)malloc(image->pixels_size);
  if (pixels == NULL || fread(pixels, image->pixels_size, 1, file) != 1) {
    free(pixels);
    return NULL;
  }
  image->pixels = pixels;
  return pixels;
}

/* Describes the picture in `image` and returns its pixels, for the caller to free. Or prints what
 * is wrong and returns NULL. */
static inline uint8_t* pnm_load(const char* path, ocrc_image* image) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) {
    perror(path);
    return NULL;
  }
  image->struct_size = sizeof(*image);
  uint8_t* pixels = pnm_pixels(file, image);
  fclose(file);
  if (pixels == NULL) {
    fprintf(stderr, "error: %s is not a whole 8-bit binary PGM or PPM picture.\n", path);
  }
  return pixels;
}

/* NOLINTEND(modernize-*) */

#endif /* SAMPLES_PNM_H_ */
