#include "runtime/ocr/detector.h"

#include <cstring>

namespace ocrc::runtime {

Status Detector::run(Sampler& sampler, const Program& det, const Picture& picture,
                     const MapLayout& layout, uint32_t tile_cells, ProbabilityMap& map) {
  const uint32_t cell_width = det.spec->cell_width();
  const uint32_t cell_height = det.spec->cell_height();
  const TileGrid grid = tile_grid(layout, cell_width, cell_height, tile_cells);
  const TileAxis& columns = grid.columns;
  const TileAxis& rows = grid.rows;
  const uint32_t tile_width = columns.size * cell_width;

  const float step = 1 / layout.scale;
  tiles_.clear();
  for (uint32_t row = 0; row < rows.count; ++row) {
    for (uint32_t column = 0; column < columns.count; ++column) {
      const Point origin =
          layout.to_picture({static_cast<float>(columns.start(column) * cell_width),
                             static_cast<float>(rows.start(row) * cell_height)});
      OCRC_TRY(tiles_.push({&picture,
                            origin,
                            {step, 0},
                            {0, step},
                            tile_width,
                            rows.size * cell_height,
                            rows.size}));
    }
  }

  map = {nullptr, layout.width, layout.height, size_t{columns.total} * cell_width};
  if (tiles_.size() > 1) {
    OCRC_TRY(stitched_.resize(map.stride * rows.total * cell_height));
    map.values = stitched_.data();
  }
  const auto stitch = [&](size_t index, size_t /*count*/, const Ports& ports) {
    const auto* tile = ports.named_output<uint8_t>("map");
    if (tiles_.size() == 1) {
      map.values = tile;
      return OCRC_OK;
    }
    const auto row = static_cast<uint32_t>(index / columns.count);
    const auto column = static_cast<uint32_t>(index % columns.count);
    const size_t left = size_t{columns.seam(column)} * cell_width;
    const size_t width = size_t{columns.seam(column + 1)} * cell_width - left;
    const size_t skipped = left - size_t{columns.start(column)} * cell_width;
    for (uint32_t y = rows.seam(row) * cell_height; y < rows.seam(row + 1) * cell_height; ++y) {
      const size_t tile_y = y - rows.start(row) * cell_height;
      std::memcpy(&stitched_[y * map.stride + left], tile + tile_y * tile_width + skipped, width);
    }
    return OCRC_OK;
  };
  return sampler.run(det, tiles_.view(), columns.size, 0, stitch);
}

Fault Detector::check_ports(const fb::Program& det) {
  const fb::Extent* map = port_bytes(det, "map", true);
  const uint64_t pixels = uint64_t{det.cell_width()} * det.cell_height();
  OCRC_RULE(map != nullptr && is_exactly(*map, pixels, fb::Per::Cell),
            "the map is not the size of the picture");
  return nullptr;
}

}  // namespace ocrc::runtime
