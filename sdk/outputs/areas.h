// A tree as hOCR and TSV have it: areas of the page, each with rows of words.
#pragma once

#include <span>
#include <vector>

#include "sdk/document/tree.h"

namespace ocrc::sdk {

using TextArea = std::span<const BlockRow>;

// A block's text in each column that it runs through.
inline std::vector<TextArea> areas_of(const PageTree& tree) {
  std::vector<TextArea> areas;
  for (const Block& block : tree.blocks) {
    for (auto first = block.rows.begin(); first != block.rows.end();) {
      const auto end = std::ranges::find(first + 1, block.rows.end(), true, &BlockRow::opens_area);
      areas.emplace_back(first, end);
      first = end;
    }
  }
  return areas;
}

inline std::span<const Word> words_of(const LinePart& part, const Page& page) {
  return std::span(page.lines[part.line].words).subspan(part.first_word, part.word_count);
}

inline PixelBounds bounds_of(TextArea rows, const Page& page) {
  Bounds bounds;
  for (const BlockRow& row : rows) {
    for (const LinePart& part : row.parts) {
      for (const ocrc_point corner : page.lines[part.line].box) bounds.add(corner);
    }
  }
  return bounds.in_pixels(page.width, page.height);
}

}  // namespace ocrc::sdk
