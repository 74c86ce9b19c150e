// What a page's ink shows, besides the text that DET has marked: rules, and blobs.
#pragma once

#include <cstdint>

#include "runtime/ocr/ink/rules.h"
#include "runtime/ocr/ranking.h"
#include "runtime/ocr/regions.h"

namespace ocrc::runtime {

// Ink that hangs together, once the rules are out: as a rule, a glyph or a part of one.
struct Blob {
  Interval x, y;  // on the page's axes, in the picture's pixels
  float area;
  uint32_t line;  // that covers it, or kNone

  // As a digit or a letter on its side is.
  [[nodiscard]] bool is_lying() const { return x.size() > y.size(); }
  [[nodiscard]] Point middle() const { return {x.middle(), y.middle()}; }
};

class Ink {
 public:
  // These two need no readings, so they can run while a device finds and reads the lines.
  Status scan(const Picture& picture, float scale, uint32_t most_threads);
  Status trace(Span<const Line> lines, uint32_t threads);
  // How many are worth starting to trace these lines.
  static uint32_t threads_for(Span<const Line> lines, uint32_t most_threads);
  // Gives each blob its line, and turns the axes to a page that lies turned by `turn` quarters.
  Status share_out(Span<const Line> lines, int turn);

  [[nodiscard]] const Picture& picture() const { return *picture_; }
  [[nodiscard]] const InkMap& map() const { return map_; }
  [[nodiscard]] const Cover& cover() const { return cover_; }
  // Along the page's rows.
  [[nodiscard]] const Axes& axes() const { return axes_; }
  // Of a capital letter in most of the page's text.
  [[nodiscard]] float text_height() const { return text_height_; }
  [[nodiscard]] Span<const Rule> rules() const { return rule_finder_.rules(); }
  [[nodiscard]] Span<const Comb> combs() const { return rule_finder_.combs(); }
  [[nodiscard]] Span<const Blob> blobs() const { return blobs_.view(); }

 private:
  static constexpr uint32_t kMostBands = 4;

  // Rows of the map that share no blob with the others.
  struct Band {
    uint32_t top, bottom;
    Vector<Run> runs;
    Vector<Blob> blobs;
  };

  Status measure_text(Span<const Line> lines);
  [[nodiscard]] float capital_height(const Line& line) const;
  Status find_axes(Span<const Line> lines);
  Status find_blobs(uint32_t threads);
  Status find_blobs_in(Band& band) const;

  const Picture* picture_ = nullptr;
  InkMap map_;
  Cover cover_;
  RuleFinder rule_finder_;
  Axes axes_;
  float text_height_ = 0;
  Band bands_[kMostBands];
  Vector<Blob> blobs_;
  Vector<Ranked> heights_;
  Vector<Ranked> slopes_;  // each with its weight for an index
};

}  // namespace ocrc::runtime
