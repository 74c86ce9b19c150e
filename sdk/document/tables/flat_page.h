// A page's lines and rules, laid flat.
#pragma once

#include "sdk/document/tables/flattening.h"
#include "sdk/document/tables/rules.h"

namespace ocrc::sdk::tables {

// The place of a line. Its height is about 1.1 font sizes.
struct Strip : Box {
  uint32_t line = 0;
  bool is_turned = false;  // then `y` is only the middle of it
  bool is_prose = false;   // it is part of a paragraph
  bool is_taken = false;   // by a table
};

struct FlatPage {
  explicit FlatPage(const Page& page);

  // Those whose middles lie within `y`.
  std::span<Strip> strips_within(Interval y);
  Interval x_of(const Quad& box) const;

  const Page& page;
  Flattening flattening;
  float em = 0;               // the usual height of a strip
  std::vector<Strip> strips;  // from the top down
  Rules level;
  Rules upright;
  std::vector<Box> pictures;  // but for scans and backgrounds
};

}  // namespace ocrc::sdk::tables
