// What was read from one picture, or from a list of crops.
#pragma once

#include <memory>

#include "sdk/reading/page_work.h"

namespace ocrc::python {

using sdk::Line;

struct Reading {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t turn = 0;
  double seconds = 0;
  std::optional<std::array<double, 2>> dpi;
  bool short_of_memory = false;
  std::vector<Line> lines;
  std::vector<sdk::UnreadLine> unread;
  sdk::PageTree tree;
  sdk::JsonDetail detail;
};

// Its tree must have been settled.
Reading reading_of(sdk::Outcome outcome, const sdk::ReadChoices& choices);

}  // namespace ocrc::python
