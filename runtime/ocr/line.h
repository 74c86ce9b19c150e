// A line of text: where it lies, and what it reads as.
#pragma once

#include <cstdint>

#include "runtime/ocr/ctc.h"
#include "runtime/ocr/picture.h"

namespace ocrc::runtime {

// A line that is less legible than this is hardly better than none.
constexpr float kHardlyRead = 0.5F;
// In a network's pixels. Bounds the work on a degenerate crop, and allows 20,000 square characters.
constexpr float kMaxLineWidth = 1 << 20;

// A cut across a line, from the top of its text to the bottom.
struct Rib {
  Point top, bottom;

  [[nodiscard]] Point middle() const { return between(top, bottom, 0.5F); }
  [[nodiscard]] float height() const { return length(bottom - top); }
};

// A part of the picture that REC sees next after the one before, wherever the two lie.
struct Segment {
  Rib from, to;
  float end;  // how wide the path is up to here, in its own heights
};

// What REC sees of a line that is more than its box: a curve, or glyphs with their gaps closed.
struct Path {
  const Vector<Segment>* store = nullptr;
  uint32_t first = 0;
  uint32_t count = 0;
  bool is_curve = false;   // its segments meet, and make the line's outline
  bool backwards = false;  // turned over

  [[nodiscard]] Span<const Segment> segments() const { return {store->data() + first, count}; }
  // A path grows only while it is the last in its store.
  Status add(Vector<Segment>& segments, const Rib& from, const Rib& to, float width);
};

template <typename Move>
void move_segments(Span<Segment> segments, size_t first, Move move) {
  for (Segment& segment : Span(segments.data() + first, segments.size() - first)) {
    for (Rib* rib : {&segment.from, &segment.to}) *rib = {move(rib->top), move(rib->bottom)};
  }
}

// Makes an empty path pass through two ribs or more, and gives the rectangle round it.
Status curve_through(Span<const Rib> ribs, Vector<Segment>& segments, Path& path, Quad& box);

struct Line {
  const Picture* picture;
  Quad box;
  Reading reading;
  Path path{};                         // empty for a line that is just its box
  uint32_t glyphs = 0;                 // that its ink shows, where that has been counted
  float stretch = 1;                   // REC sees it this many times as wide as usual
  const fb::Script* script = nullptr;  // null unless it is one that REC cannot read

  // As in fb::Script.
  [[nodiscard]] uint32_t reader() const { return script != nullptr ? script->reader() : 0; }
  [[nodiscard]] bool is_unread() const { return reader() == kNone; }

  // Its length over its height: about the number of square characters that it holds.
  [[nodiscard]] float aspect() const {
    return path.count == 0 ? box.aspect() : path.segments().back().end;
  }
  // Fractions run from 0 at the start of what REC sees to 1 at its end.
  [[nodiscard]] Rib rib_at(float fraction) const;
  [[nodiscard]] Point middle() const { return rib_at(0.5F).middle(); }
  // The part of its outline between two fractions.
  [[nodiscard]] Quad slice(float begin, float end) const;
  [[nodiscard]] bool holds(Point point) const;
  // Appends its top from start to end, then its bottom from end to start.
  Status trace_outline(Vector<Point>& points) const;
  // For text that is turned clockwise by this many quarters. It has no reading.
  [[nodiscard]] Line turned(int quarters) const;

  // Marks it for remove_dropped.
  void drop() { picture = nullptr; }
  [[nodiscard]] bool is_dropped() const { return picture == nullptr; }
};

void remove_dropped(Vector<Line>& lines);

}  // namespace ocrc::runtime
