#include "sdk/pdf_worker/paths.h"

#include <cmath>
#include <optional>
#include <set>

#include "sdk/pdf_worker/shading.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;
using pdfium::SegmentType;

// In points.
constexpr float kThickestRule = 2.5F;
constexpr float kShortestRule = 4;
constexpr float kSmallestLetter = 2.5F;
constexpr float kLargestLetter = 200;

// A circle has 13 segments, a box with round corners about 17, and an "a" about 30.
constexpr int kSegmentsOfWord = 36;
constexpr int kMostSegmentsOfMarker = 20;

struct Painting {
  explicit Painting(pdfium::Object* path) { api().path_mode(path, &fills, &strokes); }
  int fills = 0;
  int strokes = 0;
};

bool is_rule(const Area& area) {
  const float thickness = std::min(area.width(), area.height());
  return thickness >= 0 && thickness <= kThickestRule &&
         std::max(area.width(), area.height()) >= kShortestRule;
}

// None if it is filled with white, or next to nothing.
std::optional<uint32_t> shade_colour(pdfium::Object* path) {
  constexpr unsigned kWhite = 252;
  unsigned red = 0, green = 0, blue = 0, alpha = 0;
  api().fill_colour(path, &red, &green, &blue, &alpha);
  if (alpha == 0 || std::min({red, green, blue}) >= kWhite) return std::nullopt;
  return red << 16 | green << 8 | blue;
}

// The straight pieces of a stroked path; or the thin parts of a filled one, and its other boxes.
void add_rules(const Drawn& path, std::vector<Area>& rules, std::vector<Shade>& shades) {
  constexpr int kMostSidesOfBox = 4;
  const Painting painting(path.object);
  const bool is_stroked = painting.strokes != 0;
  if (!is_stroked && painting.fills == 0) return;
  Area piece;
  ocrc_point last{};
  int sides = 0;
  bool is_square = true;
  const auto end_piece = [&] {
    const Area shown = piece.within(path.clip);
    if (is_rule(shown)) {
      rules.push_back(shown);
    } else if (!is_stroked && is_square && sides <= kMostSidesOfBox && !shown.is_empty()) {
      if (const auto colour = shade_colour(path.object)) shades.push_back({shown, *colour});
    }
    piece = {};
    sides = 0;
    is_square = true;
  };
  for (int i = 0, count = api().segment_count(path.object); i < count; ++i) {
    pdfium::Segment* segment = api().segment(path.object, i);
    ocrc_point point{};
    api().segment_point(segment, &point.x, &point.y);
    point = transformed(point, path.placement);
    const SegmentType type = api().segment_type(segment);
    if (type == SegmentType::kCurve && !is_stroked) return;
    if (type == SegmentType::kLine) {
      piece.add(point);
      ++sides;
      is_square =
          is_square && std::min(std::abs(point.x - last.x), std::abs(point.y - last.y)) < 0.1F;
    }
    if (type != SegmentType::kLine || is_stroked) end_piece();
    piece.add(last = point);
  }
  end_piece();
}

// One path may hold a whole line, or a whole paragraph.
class ShapeRow {
 public:
  // True once the row looks like a word.
  bool add(const Area& shape, int segments, bool is_filled) {
    const float size = std::max(shape.width(), shape.height());
    if (size < kSmallestLetter || size > kLargestLetter || segments < 3) return false;
    const float last_size = std::max(last_.width(), last_.height());
    if (!shape.meets(last_.grown(last_size)) || size > 4 * last_size || last_size > 4 * size)
      *this = {};
    // The hole of an "o", or a marker's outline after its filling, is no letter of its own.
    if (!last_.holds(shape.centre())) {
      kinds_.insert(segments);
      last_ = shape;
    }
    segments_ += segments;
    const bool is_intricate =
        is_filled && !kinds_.empty() && *kinds_.rbegin() > kMostSegmentsOfMarker;
    return segments_ >= kSegmentsOfWord && kinds_.size() >= (is_intricate ? 2U : 3U);
  }

 private:
  Area last_;
  std::set<int> kinds_;  // by their number of segments
  int segments_ = 0;
};

}  // namespace

std::vector<Area> rules_of(const PageContents& page) {
  std::vector<Area> rules;
  std::vector<Shade> shades;
  for (const Drawn& drawn : page.drawn) {
    if (drawn.type == pdfium::ObjectType::kPath) add_rules(drawn, rules, shades);
  }
  std::ranges::copy_if(edges_of(shades), std::back_inserter(rules), is_rule);
  return rules;
}

bool may_outline_text(const PageContents& page) {
  ShapeRow row;
  for (const Drawn& path : page.drawn) {
    if (path.type != pdfium::ObjectType::kPath || path.bounds.is_empty()) continue;
    const bool is_filled = Painting(path.object).fills != 0;
    Area shape;
    for (int i = 0, first = 0, count = api().segment_count(path.object); i <= count; ++i) {
      pdfium::Segment* segment = api().segment(path.object, i);
      if (i == count || api().segment_type(segment) == SegmentType::kMove) {
        if (i > first && !is_rule(shape) && row.add(shape, i - first, is_filled)) return true;
        shape = {};
        first = i;
      }
      ocrc_point point{};
      api().segment_point(segment, &point.x, &point.y);
      shape.add(transformed(point, path.placement));
    }
  }
  return false;
}

}  // namespace ocrc::sdk
