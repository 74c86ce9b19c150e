// Which pixels of a page stand out from the paper round them.
#pragma once

#include <cstdint>

#include "runtime/ocr/bit_map.h"
#include "runtime/ocr/line.h"

namespace ocrc::runtime {

class InkMap {
 public:
  // The side of the patches in which the paper's shade is measured.
  static constexpr uint32_t kPatch = 8;

  // Finds the paper behind dark ink, at about the scale at which DET sees the picture.
  Status scan(const Picture& picture, float scale, uint32_t most_threads);
  // The lines show how strong the ink is. If they show that it is light, it is scanned again.
  Status measure(Span<const Line> lines);

  // Pixels of the picture in one of the map's, each way.
  [[nodiscard]] float step() const { return static_cast<float>(step_); }
  // How much darker than its paper a glyph is, at least.
  [[nodiscard]] uint8_t strong_depth() const { return static_cast<uint8_t>(contrast_ * 0.4F); }
  // The pixels that are dark enough for a glyph.
  [[nodiscard]] const BitMap& strong() const { return strong_; }
  // Those that are dark enough for a hairline: row by row, or column by column.
  [[nodiscard]] const BitMap& faint(bool by_rows) const {
    return by_rows ? faint_ : faint_columns_;
  }
  void erase(uint32_t x, uint32_t y) {
    strong_.erase(x, y);
    faint_.erase(x, y);
    faint_columns_.erase(y, x);
  }
  // For each patch, how much darker it is all over than the paper of the page's text.
  [[nodiscard]] ProbabilityMap solids() const {
    return {solids_.data(), columns_, rows_, columns_};
  }

 private:
  [[nodiscard]] const uint8_t* source_of(uint32_t x, uint32_t y) const;
  [[nodiscard]] size_t diagonal() const;
  void scan_rows(uint32_t patch_row, bool is_light);
  Status find_paper(bool is_light);
  Status find_ink();
  // Sets contrast_, and gives the shade of the paper. Returns whether the ink is the lighter.
  bool sample_text(Span<const Line> lines, float& paper);
  // From each patch's lightest level to its paper's.
  void close_over_strokes();

  Plane plane_{};
  uint32_t most_threads_ = 1;
  uint32_t step_ = 1;
  uint32_t width_ = 0;
  uint32_t height_ = 0;
  size_t stride_ = 0;
  uint32_t columns_ = 0;  // of patches
  uint32_t rows_ = 0;
  float contrast_ = 0;
  Vector<uint8_t> pixels_;
  Vector<uint8_t> lightest_, solids_;  // for each patch
  BitMap strong_, faint_, faint_columns_;
};

}  // namespace ocrc::runtime
