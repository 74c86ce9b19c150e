// How a page is to be read: a plan's settings, and a caller's options.
#pragma once

#include <cstdint>

#include "runtime/ocr/boxes.h"
#include "runtime/ocr/reading_order.h"
#include "runtime/plan/verify.h"

namespace ocrc::runtime {

struct ReadSettings {
  BoxSettings boxes;
  float squeeze;  // zero for each recogniser's own
  float line_threshold;
  uint32_t flags;
  Order order;
  const char* allow;
  const char* deny;
  Span<const ocrc_region> regions;

  [[nodiscard]] bool has(uint32_t flag) const { return (flags & flag) != 0; }
};

// The plan's settings, with a caller's options on top.
Status resolve_settings(const fb::OcrSettings& plan, const ocrc_read_options& options,
                        ReadSettings& settings);

Fault check_settings(const fb::OcrSettings& plan);

}  // namespace ocrc::runtime
