#include "runtime/ocr/ink/pictures.h"

namespace ocrc::runtime {
namespace {

// In heights of a capital letter.
constexpr float kLeastShape = 3;
constexpr float kLeastPicture = 6;
constexpr float kMostGap = 2.5F;
constexpr float kAxisGap = 2;
// The most of a picture that text covers, and the most of the page's text that it holds.
constexpr float kMostTextCover = 0.12F;
constexpr float kMostTextShare = 0.6F;
// A shape that a line's box is this much of, in height, is that line's glyph.
constexpr float kGlyphShare = 0.6F;
constexpr size_t kMostShapes = 64;

ocrc_mark mark_of(ocrc_mark_kind kind, const Quad& quad) {
  ocrc_mark mark = {kind, {}};
  const Quad upright = quad.turned((4 - quad.direction()) % 4);
  for (int i = 0; i < 4; ++i) mark.box[i] = {upright.corners[i].x, upright.corners[i].y};
  return mark;
}

}  // namespace

Status PictureFinder::find_shapes(const Ink& ink, Span<const Line> lines) {
  tallest_ = 0;
  shapes_.clear();
  const auto add = [&](const Area& shape) {
    if (shape.y.size() < kLeastShape * ink.text_height() || shapes_.size() == kMostShapes)
      return OCRC_OK;
    const uint32_t line =
        ink.cover().line_at(ink.axes().to_picture({shape.x.middle(), shape.y.middle()}));
    if (line != kNone && length(lines[line].box.down()) > kGlyphShare * shape.y.size() &&
        lines[line].reading.legibility > 0.9F)
      return OCRC_OK;
    tallest_ = std::max(tallest_, shape.y.size());
    return shapes_.push(shape);
  };
  OCRC_TRY(solids_.set_where_over(ink.map().solids(),
                                  static_cast<uint8_t>(ink.map().strong_depth() * 2 / 3)));
  OCRC_TRY(find_regions(solids_, 0, solids_.height(), runs_));
  const float patch = InkMap::kPatch * ink.map().step();
  for (uint32_t first = 0; first < runs_.size(); ++first) {
    if (runs_[first].root != first) continue;
    Area shape;
    for (uint32_t i = first; i != Run::kLast; i = runs_[i].next) {
      for (const uint32_t x : {runs_[i].begin, runs_[i].end - 1}) {
        const Point point = ink.axes().from_picture({static_cast<float>(x) + 0.5F,
                                                     static_cast<float>(runs_[i].y) + 0.5F}) *
                            patch;
        shape.include({{point.x, point.x}, {point.y, point.y}});
      }
    }
    OCRC_TRY(add(shape));
  }
  for (const Blob& blob : ink.blobs()) OCRC_TRY(add({blob.x, blob.y}));
  return OCRC_OK;
}

bool PictureFinder::is_text(const Area& area) const {
  float covered = 0;
  for (const Area& line : text_) {
    covered += std::max(area.x.overlap(line.x), 0.0F) * std::max(area.y.overlap(line.y), 0.0F);
  }
  return covered > kMostTextCover * area.x.size() * area.y.size() ||
         covered > kMostTextShare * text_area_;
}

bool PictureFinder::absorb(Area& area, const Area& other) const {
  Area both = area;
  both.include(other);
  if ((both.x.size() == area.x.size() && both.y.size() == area.y.size()) || is_text(both))
    return false;
  area = both;
  return true;
}

Status PictureFinder::add_marks(const Ink& ink, Span<const Line> lines, Vector<ocrc_mark>& marks) {
  const auto area_of = [&](Span<const Point> corners) {
    Area area;
    for (const Point corner : corners) {
      const Point point = ink.axes().from_picture(corner);
      area.include({{point.x, point.x}, {point.y, point.y}});
    }
    return area;
  };
  for (const Rule& rule : ink.rules()) {
    const Point across = rule.to - rule.from;
    OCRC_TRY(marks.push(
        mark_of(OCRC_MARK_RULE, Quad::around(between(rule.from, rule.to, 0.5F), across,
                                             quarter_turn(unit(across)) * rule.thickness))));
  }
  if (shapes_.empty()) return OCRC_OK;
  text_.clear();
  text_area_ = 0;
  for (const Line& line : lines) {
    OCRC_TRY(text_.push(area_of({line.box.corners, 4})));
    text_area_ += text_.back().x.size() * text_.back().y.size();
  }
  const float height = ink.text_height();
  for (size_t i = 0; i < shapes_.size(); ++i) {
    Area area = shapes_[i];
    if (area.x.size() < 0 || is_text(area)) continue;
    // Twice, since what it gains may reach more: the other axis, or the next bar.
    for (int round = 0; round < 2; ++round) {
      for (Area& other : Span(shapes_.data() + i, shapes_.size() - i)) {
        if (!area.is_within(kMostGap * height, other)) continue;
        absorb(area, other);
        if (area.x.overlap(other.x) >= other.x.size() && area.y.overlap(other.y) >= other.y.size())
          other = {};
      }
      // A chart's axes and frame; not a rule that runs far past it.
      for (const Rule& rule : ink.rules()) {
        const Point ends[] = {rule.from, rule.to};
        const Area other = area_of({ends, 2});
        if (area.is_within(kAxisGap * height, other) &&
            length(rule.to - rule.from) < 1.6F * std::max(area.x.size(), area.y.size()))
          absorb(area, other);
      }
    }
    if (std::min(area.x.size(), area.y.size()) < kLeastPicture * height) continue;
    OCRC_TRY(marks.push(mark_of(OCRC_MARK_PICTURE, ink.axes().quad(area.x, area.y))));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
