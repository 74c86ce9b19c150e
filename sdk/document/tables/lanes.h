// The parts of a page in which to look for tables.
#pragma once

#include "sdk/document/tables/bands.h"

namespace ocrc::sdk::tables {

// As wide as a table would be. It may hold several, one below another, and other text too.
struct Lane {
  Box box;
  std::vector<Frame> frames;  // from the top down
};

// Frames of one width. Those with grids come first, and then the widest.
std::vector<Lane> ruled_lanes(const FlatPage& flat);

// Gaps between phrases that recur from band to band, in what is neither prose nor taken.
std::vector<Lane> open_lanes(const FlatPage& flat);

// The free text of a lane, and of what runs on above, below and beside it. From the top down.
std::vector<const Strip*> strips_in(Lane& lane, FlatPage& flat);

}  // namespace ocrc::sdk::tables
