#include "runtime/ocr/map_layout.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/numbers.h"

namespace ocrc::runtime {
namespace {

// A large picture shrinks until its long side is kLongSide, but stops sooner where its short side
// would fall under kKeptShortSide, as in a long screenshot, or its print would become too small.
constexpr float kLongSide = 1600;
constexpr float kKeptShortSide = 1088;
constexpr float kLeastScale = 0.25F;
// A small picture grows until its long side is kSmallLongSide, and a thin one to kThinShortSide.
constexpr float kSmallLongSide = 640;
constexpr float kThinShortSide = 32;
constexpr float kMostScale = 2;
// Resampling blurs; so small a change of size is not worth it.
constexpr float kNegligibleChange = 0.1F;

constexpr uint32_t kTightSide = 160;
constexpr uint32_t kTightMargin = 32;
constexpr uint32_t kTileOverlap = 128;

float scale_for(float long_side, float short_side) {
  const float shrink = std::max({kLongSide / long_side, kKeptShortSide / short_side, kLeastScale});
  const float enlarge = std::max(kSmallLongSide / long_side, kThinShortSide / short_side);
  const float scale = shrink < 1 ? shrink : std::clamp(enlarge, 1.0F, kMostScale);
  return std::abs(scale - 1) < kNegligibleChange ? 1 : scale;
}

TileAxis split(uint32_t total, uint32_t most, uint32_t overlap) {
  if (total <= most) return {total, total, 1};
  overlap = std::min(overlap, most / 2);
  const uint32_t count = ceil_div(total - overlap, most - overlap);
  return {total, ceil_div(total + (count - 1) * overlap, count), count};
}

}  // namespace

bool is_tight(uint32_t width, uint32_t height) { return std::min(width, height) <= kTightSide; }

MapLayout layout_for_page(uint32_t width, uint32_t height, bool tight) {
  MapLayout layout;
  layout.scale = scale_for(static_cast<float>(std::max(width, height)),
                           static_cast<float>(std::min(width, height)));
  const uint32_t margin = tight ? kTightMargin : 0;
  layout.origin = Point{-1, -1} * (static_cast<float>(margin) / layout.scale);
  const auto side = [&](uint32_t pixels) {
    return static_cast<uint32_t>(std::lround(static_cast<float>(pixels) * layout.scale)) +
           2 * margin;
  };
  layout.width = side(width);
  layout.height = side(height);
  return layout;
}

uint32_t TileAxis::start(uint32_t tile) const {
  return count == 1 ? 0 : static_cast<uint32_t>(uint64_t{total - size} * tile / (count - 1));
}

uint32_t TileAxis::seam(uint32_t tile) const {
  if (tile == 0) return 0;
  return tile == count ? total : (start(tile - 1) + size + start(tile)) / 2;
}

TileGrid tile_grid(const MapLayout& layout, uint32_t cell_width, uint32_t cell_height,
                   uint32_t max_cells) {
  const uint32_t columns = ceil_div(layout.width, cell_width);
  const uint32_t rows = ceil_div(layout.height, cell_height);
  const auto square_side = static_cast<uint32_t>(std::sqrt(static_cast<double>(max_cells)));
  TileGrid grid;
  grid.columns =
      split(columns, std::max(square_side, max_cells / rows), ceil_div(kTileOverlap, cell_width));
  grid.rows = split(rows, max_cells / grid.columns.size, ceil_div(kTileOverlap, cell_height));
  return grid;
}

}  // namespace ocrc::runtime
