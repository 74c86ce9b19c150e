/* The C side of scripts/benchmark-bindings, which says what the arguments and the output are. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "ocrc.h"

static double now_us(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void require(int holds, const char* message) {
  if (holds) return;
  fprintf(stderr, "error: %s\n", message);
  exit(1);
}

static void check(ocrc_status status) { require(status == OCRC_OK, ocrc_error_message()); }

static void time_reads(ocrc_engine* engine, const ocrc_image* image, unsigned calls) {
  while (calls-- > 0) {
    const double start = now_us();
    ocrc_result* page = NULL;
    check(ocrc_read(engine, image, NULL, &page));
    unsigned bytes = 0;
    for (uint32_t i = 0; i < ocrc_result_line_count(page); ++i) {
      bytes += ocrc_result_line(page, i)->text_size + 1;
    }
    const double inside = ocrc_result_statistics(page)->total_us;
    ocrc_result_destroy(page);
    printf("%.1f %.1f %u\n", now_us() - start, inside, bytes - 1);
  }
  fflush(stdout);
}

int main(int count, char** arguments) {
  require(count == 3, "usage: time_read PLAN CACHE_FOLDER");
  const ocrc_engine_options options = {.struct_size = sizeof(options),
                                       .cache_folder = arguments[2]};
  ocrc_engine* engine = NULL;
  check(ocrc_engine_from_file(arguments[1], &options, &engine));
  ocrc_image image = {.struct_size = sizeof(image), .format = OCRC_PIXELS_RGB8};
  for (unsigned calls = 0; scanf("%u %u %u", &calls, &image.width, &image.height) == 3;) {
    image.pixels_size = (size_t)3 * image.width * image.height;
    uint8_t* pixels = malloc(image.pixels_size);
    require(pixels && getchar() == '\n' && fread(pixels, image.pixels_size, 1, stdin) == 1,
            "the picture is cut short");
    image.pixels = pixels;
    time_reads(engine, &image, calls);
    free(pixels);
  }
  ocrc_engine_destroy(engine);
  return 0;
}
