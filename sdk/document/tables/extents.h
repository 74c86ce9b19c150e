// Where, in a lane, tables begin and end.
#pragma once

#include "sdk/document/tables/lanes.h"

namespace ocrc::sdk::tables {

struct Extent {
  std::span<const Band> bands;
  Box box;  // of the rules round them, if there are any
};

std::vector<Extent> extents_in(const Lane& lane, const Setting& setting);

}  // namespace ocrc::sdk::tables
