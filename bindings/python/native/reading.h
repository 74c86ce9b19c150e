// What was read from one picture, or from a list of crops.
#pragma once

#include <memory>

#include "sdk/outputs/page.h"
#include "sdk/outputs/text_document.h"

namespace ocrc::python {

struct Line : sdk::Line {
  uint32_t region = 0;
};

struct Reading {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t turn = 0;
  double seconds = 0;
  std::vector<Line> lines;
  // For writing JSON. Pickle leaves them out.
  std::shared_ptr<ocrc_result> result;
  sdk::JsonDetail detail;
};

}  // namespace ocrc::python
