// What engine.js calls: the C interface with plain arguments, so that no script knows a struct.
#include <emscripten.h>
#include <ocrc.h>

#include <cstdlib>

#include "sdk/inputs/alpha.h"

namespace {

// Each instance of the module has one engine, and one result at a time.
ocrc_engine* engine;
ocrc_result* result;
const char* json;

ocrc_engine_info engine_info() {
  ocrc_engine_info info{.struct_size = sizeof(info)};
  ocrc_engine_get_info(engine, &info);
  return info;
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE ocrc_status open_plan(const void* plan, size_t size, uint32_t threads,
                                           const char* instruction_set) {
  setenv("OCRC_CPU_ISA", instruction_set, 1);
  const ocrc_engine_options options{.struct_size = sizeof(options),
                                    .device = OCRC_CPU,
                                    .max_in_flight = 1,
                                    .cpu_threads = threads};
  return ocrc_engine_from_memory(plan, size, &options, &engine);
}

EMSCRIPTEN_KEEPALIVE const char* instruction_set() { return engine_info().device->driver_version; }

EMSCRIPTEN_KEEPALIVE uint32_t reads_text() { return engine_info().reads_text; }

// `thresholds` are the five of ocrc_read_options, in its order.
EMSCRIPTEN_KEEPALIVE ocrc_status read_pixels(uint8_t* pixels, uint32_t width, uint32_t height,
                                             uint32_t channels, bool is_one_line, uint32_t flags,
                                             ocrc_reading_order order, const float* thresholds,
                                             const char* allow, const char* deny,
                                             const ocrc_region* regions, uint32_t region_count,
                                             uint32_t json_flags) {
  const size_t count = size_t{width} * height;
  if (channels == 4) {
    ocrc::sdk::Alpha<0, 8, 16, 24>::flatten({reinterpret_cast<uint32_t*>(pixels), count});
  }
  const ocrc_image image{.struct_size = sizeof(image),
                         .width = width,
                         .height = height,
                         .format = channels == 1   ? OCRC_PIXELS_GREY8
                                   : channels == 3 ? OCRC_PIXELS_RGB8
                                                   : OCRC_PIXELS_RGBA8,
                         .pixels = pixels,
                         .pixels_size = count * channels};
  const ocrc_read_options options{.struct_size = sizeof(options),
                                  .pixel_threshold = thresholds[0],
                                  .box_threshold = thresholds[1],
                                  .unclip_ratio = thresholds[2],
                                  .squeeze = thresholds[3],
                                  .line_threshold = thresholds[4],
                                  .flags = flags,
                                  .order = order,
                                  .allow = allow,
                                  .deny = deny,
                                  .regions = regions,
                                  .region_count = region_count};
  ocrc_result_destroy(result);
  const ocrc_status status = is_one_line ? ocrc_recognize(engine, &image, 1, &options, &result)
                                         : ocrc_read(engine, &image, &options, &result);
  if (status != OCRC_OK) return status;
  const ocrc_json_options json_options{.struct_size = sizeof(json_options), .flags = json_flags};
  return ocrc_result_json(result, &json_options, &json, nullptr);
}

EMSCRIPTEN_KEEPALIVE const char* last_json() { return json; }

}  // extern "C"
