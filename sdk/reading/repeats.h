// Keeps a place from being given twice: by a PDF's own text, and by a reading of its pixels.
#pragma once

#include "sdk/outputs/page.h"

namespace ocrc::sdk {

class TakenPlaces {
 public:
  // A hidden layer's sizes are only a guess, so it takes its place from text of any size.
  void add(const Quad& line, bool is_hidden);
  bool empty() const { return places_.empty(); }
  bool holds(const Quad& box) const;

  // Adds to `lines` each stretch of the line's words that lies in no taken place. A line without
  // words goes or stays whole.
  void add_what_is_new(Line line, std::vector<Line>& lines) const;

 private:
  struct Place {
    float angle;
    TextFrame frame;
    Bounds bounds;  // in that frame
    bool is_hidden;
  };

  std::vector<Place> places_;
};

}  // namespace ocrc::sdk
