// The ways to divide a map kernel's work between threads.
#pragma once

#include <string>
#include <vector>

#include "compiler/schedule/fusion.h"

namespace ocrc::compiler {

struct MapTile {
  int run = 1;     // pixels that a thread holds at once
  int runs = 1;    // in a tile
  int groups = 1;  // channel groups in a tile
  int threads = 1;
  double cost = 0;

  [[nodiscard]] std::string name() const;
};

std::vector<MapTile> map_tiles(const Graph& graph, const Fusion& fusion, const Target& target);

}  // namespace ocrc::compiler
