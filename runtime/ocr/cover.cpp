#include "runtime/ocr/cover.h"

namespace ocrc::runtime {

Status Cover::paint(Span<const Line> lines, const Picture& picture, float cell_side) {
  constexpr float kMiddle = 0.4F;  // of a line's height
  scale_ = 1 / cell_side;
  columns_ = static_cast<uint32_t>(static_cast<float>(picture.width) * scale_) + 1;
  rows_ = static_cast<uint32_t>(static_cast<float>(picture.height) * scale_) + 1;
  OCRC_TRY(cells_.resize(size_t{columns_} * rows_));
  std::memset(cells_.data(), 0, cells_.size() * sizeof(uint16_t));
  for (const uint32_t middle : {0U, 1U}) {
    for (uint32_t i = 0; i < std::min(lines.size(), kMostCoveringLines); ++i) {
      const Line& line = lines[i];
      const uint32_t parts = line.path.is_curve ? line.path.count : 1;
      const float share = 1 / static_cast<float>(parts);
      const auto value = static_cast<uint16_t>(2 * (i + 1) + middle);
      for (uint32_t part = 0; part < parts; ++part) {
        Quad quad = line.path.is_curve ? line.slice(static_cast<float>(part) * share,
                                                    static_cast<float>(part + 1) * share)
                                       : line.box;
        if (middle != 0) quad = Quad::around(quad.centre(), quad.across(), quad.down() * kMiddle);
        visit_cells(quad, {cell_side, cell_side}, columns_, rows_, [&](size_t first, size_t end) {
          std::fill(cells_.data() + first, cells_.data() + end, value);
        });
      }
    }
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
