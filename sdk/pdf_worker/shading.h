// The edges of shaded boxes, which part a table's cells as rules do.
#pragma once

#include <vector>

#include "sdk/inputs/typed_page.h"

namespace ocrc::sdk {

struct Shade {
  Area area;
  uint32_t colour;
};

// The shades are in the order of drawing. No edge shows between two of one colour.
std::vector<Area> edges_of(const std::vector<Shade>& shades);

}  // namespace ocrc::sdk
