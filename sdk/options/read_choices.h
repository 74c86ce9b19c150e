// What a reading is asked to find and to write. table.cpp has a row for each field.
#pragma once

#include <ocrc.h>

#include <optional>
#include <string>
#include <vector>

#include "sdk/inputs/page_ranges.h"
#include "sdk/outputs/format.h"

namespace ocrc::sdk {

// Where a PDF's text comes from.
constexpr uint32_t kOcrAuto = 0;
constexpr uint32_t kOcrAlways = 1;

// The one stage that is not the runtime's.
constexpr uint32_t kSkipDocument = 1U << 31;

struct ReadChoices {
  std::optional<double> dpi;
  std::optional<uint32_t> page;
  PageRanges pages;
  std::vector<Format> formats;  // several only for a folder
  bool words = false;
  bool characters = false;
  bool figures = false;
  uint32_t ocr = kOcrAuto;
  std::string allow;
  std::string deny;
  std::vector<ocrc_region> regions;
  uint32_t order = OCRC_ORDER_AUTO;
  uint32_t skip = 0;  // flags of ocrc_read_options, and kSkipDocument
  bool no_turning = false;
  bool detect_only = false;
  bool recognize_only = false;
  std::optional<double> pixel_threshold;
  std::optional<double> box_threshold;
  std::optional<double> line_threshold;
  std::optional<double> unclip_ratio;
  std::optional<double> squeeze;

  Format format() const { return formats.empty() ? Format::kText : formats[0]; }
};

// With no format, as for Python's pages, the whole tree is wanted.
inline TreeUse tree_use(const ReadChoices& choices) {
  if ((choices.skip & kSkipDocument) != 0 || choices.detect_only || choices.recognize_only) {
    return TreeUse::kNone;
  }
  TreeUse most = choices.formats.empty() ? TreeUse::kFile : TreeUse::kNone;
  for (const Format format : choices.formats) most = std::max(most, facts_of(format).tree);
  return most;
}

inline JsonDetail json_detail(const ReadChoices& choices) {
  return {.words = choices.words || choices.characters,
          .characters = choices.characters,
          .regions = !choices.regions.empty()};
}

}  // namespace ocrc::sdk
