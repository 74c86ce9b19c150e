// Finds a page's ruled lines and comb fields, and rubs them out of its ink.
#pragma once

#include <cstdint>

#include "runtime/ocr/cover.h"
#include "runtime/ocr/ink/ink_map.h"

namespace ocrc::runtime {

// These are in the picture's pixels.
struct Rule {
  Point from, to;
  float thickness;
};

// A row of equal cells for one character each, which stand on a rule.
struct Comb {
  Point from, to;  // the feet of its first and last ticks
  Point tick;      // from a tick's foot to its tip
  float cells;
};

class RuleFinder {
 public:
  // `text_height` is that of a capital letter, in the picture's pixels.
  Status find(InkMap& ink, const Cover& cover, float text_height);

  [[nodiscard]] Span<const Rule> rules() const { return rules_.view(); }
  [[nodiscard]] Span<const Comb> combs() const { return combs_.view(); }

 private:
  // The map as it is, or transposed: a stroke runs along it, and its sections lie across it.
  struct View {
    InkMap* ink;
    bool is_transposed;

    // Each of its rows is one step along.
    [[nodiscard]] const BitMap& cuts() const { return ink->faint(is_transposed); }
    [[nodiscard]] int length() const { return static_cast<int>(cuts().height()); }
    [[nodiscard]] int breadth() const { return static_cast<int>(cuts().width()); }
    [[nodiscard]] bool is_ink(int along, int across) const {
      return across >= 0 && across < breadth() && cuts().at(across, along);
    }
    void erase(int along, int across) const {
      ink->erase(is_transposed ? across : along, is_transposed ? along : across);
    }
    [[nodiscard]] View transposed() const { return {ink, !is_transposed}; }
  };

  // The ink at one step along a stroke.
  struct Section {
    int along;
    int first, end;
    float middle;  // of the stroke
    bool is_bare;  // nothing else touches it here
  };

  struct Stroke {
    Rule rule;
    float length;  // in the map's pixels
    bool is_clean;
  };

  // A stroke that leaves a rule at right angles.
  struct Tick {
    int along;
    Stroke stroke;
  };

  Status follow(const View& view, Section from, int way, int most_steps);
  // Sums up the sections from `first` on.
  [[nodiscard]] Stroke stroke_of(const View& view, size_t first) const;
  Status try_seed(const View& view, const Section& seed, const Cover& cover);
  Status try_cut(const View& view, int along, const Cover& cover);
  Status find_ticks(const View& view, int side, float thickness);
  Status take_ticks(const View& view);
  void rub_out(const View& view, const Rule& rule) const;

  float step_ = 1;
  float text_height_ = 0;  // in the map's pixels, as is the next
  int thickest_ = 0;
  int64_t steps_left_ = 0;  // bounds the work on a picture that is all strokes
  Vector<Section> sections_;
  Vector<Tick> ticks_;
  Vector<Rule> rules_;
  Vector<Comb> combs_;
};

}  // namespace ocrc::runtime
