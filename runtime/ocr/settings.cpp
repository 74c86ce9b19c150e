#include "runtime/ocr/settings.h"

#include <cstring>

namespace ocrc::runtime {
namespace {

constexpr float kDefaultLineThreshold = 0.5F;

Status override_setting(float option, const char* name, float low, float high, float& setting) {
  if (option == 0) return OCRC_OK;
  setting = option < 0 ? 0 : option;
  if (setting >= low && setting <= high) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT, "%s is %g. Give it a value from %g to %g.", name,
              double{option}, double{low}, double{high});
}

Status check_choices(const ocrc_read_options& options) {
  constexpr uint32_t kFlags =
      OCRC_READ_WORDS | OCRC_READ_DETECT_ONLY | OCRC_READ_NO_TURNING | OCRC_READ_NO_FINDING |
      OCRC_READ_NO_STACKS | OCRC_READ_NO_SMALL_PRINT | OCRC_READ_NO_RETRY | OCRC_READ_NO_ORDER |
      OCRC_READ_NO_CURVES | OCRC_READ_NO_INK | OCRC_READ_NO_SHAPE | OCRC_READ_NO_SCRIPTS;
  uint32_t order = 0;  // C lets an enum hold any number
  std::memcpy(&order, &options.order, sizeof(order));
  if ((options.flags & ~kFlags) != 0 || order > OCRC_ORDER_VERTICAL_LTR) {
    return fail(OCRC_INVALID_ARGUMENT, "flags or order has an unknown value. See ocrc.h.");
  }
  for (uint32_t i = 0; i < options.region_count; ++i) {
    const ocrc_region* regions = options.regions;
    if (regions != nullptr && regions[i].width != 0 && regions[i].height != 0) continue;
    return fail(OCRC_INVALID_ARGUMENT, "region %u is empty. Give it a width and a height.", i);
  }
  return OCRC_OK;
}

}  // namespace

Status resolve_settings(const fb::OcrSettings& plan, const ocrc_read_options& options,
                        ReadSettings& settings) {
  OCRC_TRY(check_choices(options));
  settings = {{plan.pixel_threshold(), plan.box_threshold(), plan.unclip_ratio(),
               (options.flags & OCRC_READ_NO_CURVES) == 0},
              0,
              kDefaultLineThreshold,
              options.flags,
              static_cast<Order>(options.order),
              options.allow,
              options.deny,
              {options.regions, options.region_count}};
  BoxSettings& boxes = settings.boxes;
  OCRC_TRY(
      override_setting(options.pixel_threshold, "pixel_threshold", 0, 1, boxes.pixel_threshold));
  OCRC_TRY(override_setting(options.box_threshold, "box_threshold", 0, 1, boxes.box_threshold));
  OCRC_TRY(override_setting(options.unclip_ratio, "unclip_ratio", 0, kMaxUnclipRatio,
                            boxes.unclip_ratio));
  OCRC_TRY(
      override_setting(options.squeeze, "squeeze", kMinSqueeze, kMaxSqueeze, settings.squeeze));
  return override_setting(options.line_threshold, "line_threshold", 0, 1, settings.line_threshold);
}

Fault check_settings(const fb::OcrSettings& plan) {
  const auto within = [](float value, float low, float high) {
    return value >= low && value <= high;
  };
  OCRC_RULE(plan.characters()->size() >= 2, "its dictionary is empty");
  OCRC_RULE(within(plan.pixel_threshold(), 0, 1) && within(plan.box_threshold(), 0, 1) &&
                within(plan.unclip_ratio(), 0, kMaxUnclipRatio) &&
                within(plan.squeeze(), kMinSqueeze, kMaxSqueeze),
            "a threshold is out of range");
  const uint32_t further = size_of(plan.recognisers());
  for (uint32_t i = 0; i < further; ++i) {
    const fb::Recogniser& recogniser = *plan.recognisers()->Get(i);
    OCRC_RULE(recogniser.characters()->size() >= 2, "its dictionary is empty");
    OCRC_RULE(within(recogniser.squeeze(), kMinSqueeze, kMaxSqueeze),
              "a threshold is out of range");
  }
  for (uint32_t i = 0; i < size_of(plan.scripts()); ++i) {
    const fb::Script& script = *plan.scripts()->Get(i);
    OCRC_RULE((script.reader() <= further || script.reader() == kNone) &&
                  script.code()->size() < sizeof(ocrc_unread::script) &&
                  script.language()->size() < sizeof(ocrc_unread::language),
              "a script is invalid");
  }
  return nullptr;
}

}  // namespace ocrc::runtime
