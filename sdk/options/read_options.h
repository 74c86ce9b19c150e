// What `ocrc read` is asked to find and to write.
#pragma once

#include <ocrc.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sdk/outputs/format.h"

namespace ocrc::sdk {

struct ReadChoices {
  std::filesystem::path output;
  std::optional<Format> format;
  bool words = false;
  bool characters = false;
  bool detect_only = false;
  bool recognize_only = false;
  bool no_turning = false;
  ocrc_reading_order order = OCRC_ORDER_AUTO;
  std::string allow;
  std::string deny;
  std::vector<ocrc_region> regions;
  std::optional<float> pixel_threshold;
  std::optional<float> box_threshold;
  std::optional<float> line_threshold;
  std::optional<float> unclip_ratio;
  std::optional<float> squeeze;
};

// From LEFT,TOP,WIDTH,HEIGHT.
ocrc_region parse_region(const std::string& text);

// The one named, or else implied. Refuses one that cannot show what was asked for.
Format output_format(const ReadChoices& choices);

JsonDetail json_detail(const ReadChoices& choices);

// Points into `choices`.
ocrc_read_options runtime_options(const ReadChoices& choices);

}  // namespace ocrc::sdk
