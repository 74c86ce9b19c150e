// Gathers blobs into phrases: glyphs that stand side by side in one row, with no rule between.
#pragma once

#include <cstdint>

#include "runtime/ocr/ink/ink.h"

namespace ocrc::runtime {

// A blob that is to be read again, or for the first time.
struct Scrap : Blob {
  bool may_be_spaced = false;  // it is a letter, perhaps of a word whose letters stand far apart
  uint32_t comb = kNone;
  bool is_leader = false;  // one of a row of dots or dashes, which is no text
  uint32_t parent = 0;     // in its chain
};

struct Phrase {
  Interval x, y;
  uint32_t first, count;  // of the glyphs
  // Of a spaced word or a comb field: the least distance between glyphs that parts two words.
  float word_pitch;
};

class PhraseFinder {
 public:
  Status find_walls(const Ink& ink);
  // Whether an upright rule passes through `y`, somewhere in `x`.
  [[nodiscard]] bool has_wall(Interval x, float y) const;
  // The comb field that the blob stands in, or kNone.
  [[nodiscard]] uint32_t comb_of(const Blob& blob) const;

  Status find(Span<Scrap> scraps);
  [[nodiscard]] Span<const Phrase> phrases() const { return phrases_.view(); }
  // From left to right, as indices of scraps.
  [[nodiscard]] Span<const Ranked> members(const Phrase& phrase) const {
    return {members_.data() + phrase.first, phrase.count};
  }

 private:
  struct Field {
    Interval x, y;
    float pitch;
  };

  // Calls visit(a, b) for each two scraps that lie at about one height.
  template <typename Visit>
  void visit_neighbours(Span<Scrap> scraps, Visit visit) const;
  [[nodiscard]] bool has_glyphs_in_cells(const Field& comb, Span<const Blob> blobs) const;
  void mark_leaders(Span<Scrap> scraps) const;
  [[nodiscard]] bool are_linked(const Scrap& a, const Scrap& b) const;
  Status word_pitch_of(Span<const Scrap> scraps, Span<const Ranked> chain, float& pitch);
  Status split_chain(Span<const Scrap> scraps, uint32_t first, uint32_t end);

  float text_height_ = 0;
  Vector<Interval> wall_heights_;
  Vector<Ranked> walls_;  // pieces of the upright rules, by x
  Vector<Field> combs_;
  Vector<Ranked> downwards_;  // of the scraps
  Vector<Ranked> members_;
  Vector<Ranked> gaps_;
  Vector<Phrase> phrases_;
};

// The first of its set, in a forest where each item has a `parent`.
template <typename T>
uint32_t root_of(Span<T> items, uint32_t index) {
  while (items[index].parent != index)
    index = items[index].parent = items[items[index].parent].parent;
  return index;
}

template <typename T>
void unite(Span<T> items, uint32_t a, uint32_t b) {
  a = root_of(items, a);
  b = root_of(items, b);
  items[std::max(a, b)].parent = std::min(a, b);
}

}  // namespace ocrc::runtime
