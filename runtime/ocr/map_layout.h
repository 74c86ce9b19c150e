// At what scale DET sees a picture, and in which tiles. Only the picture and the plan decide it,
// so that every device finds the same boxes.
#pragma once

#include <cstdint>

#include "runtime/ocr/geometry.h"

namespace ocrc::runtime {

struct MapLayout {
  float scale = 1;
  Point origin;        // of the map, in the picture; outside it if the map has a margin
  uint32_t width = 0;  // of the map
  uint32_t height = 0;

  [[nodiscard]] Point to_picture(Point in_map) const { return origin + in_map * (1 / scale); }
};

// Whether a picture is so thin that its text may touch its edges: a strip, or one word.
bool is_tight(uint32_t width, uint32_t height);
MapLayout layout_for_page(uint32_t width, uint32_t height, bool tight);

// Equal tiles along one axis, in cells.
struct TileAxis {
  uint32_t total = 0;
  uint32_t size = 0;
  uint32_t count = 0;

  [[nodiscard]] uint32_t start(uint32_t tile) const;
  // Tile i supplies cells [seam(i), seam(i + 1)): seams lie in the middle of the overlaps.
  [[nodiscard]] uint32_t seam(uint32_t tile) const;
};

struct TileGrid {
  TileAxis columns;
  TileAxis rows;
};

// Covers a map with tiles of at most `max_cells` cells.
TileGrid tile_grid(const MapLayout& layout, uint32_t cell_width, uint32_t cell_height,
                   uint32_t max_cells);

}  // namespace ocrc::runtime
