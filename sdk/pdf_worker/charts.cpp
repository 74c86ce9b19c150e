#include "sdk/pdf_worker/charts.h"

#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace ocrc::sdk {
namespace {

using pdfium::api;
using pdfium::SegmentType;

// In points.
constexpr float kThickestRule = 3;
constexpr float kNear = 10;
constexpr float kSmallestChart = 36;
constexpr int kMostSegmentsOfBox = 20;  // with round corners
constexpr int kFewestMarks = 12;        // small ones, as in a scatter plot
constexpr size_t kMostGroups = 128;     // bounds the cost
constexpr size_t kMostBoxes = 4096;

float area_of(const Area& area) { return area.width() * area.height(); }
float least_side(const Area& area) { return std::min(area.width(), area.height()); }

struct Shape {
  Area area;
  int segments = 0;
  float slant = 0;  // how far its slanted and curved segments run
};

struct Group {
  Area area;
  int marks = 0;
  bool has_large_shape = false;
  std::vector<Area> bars;

  void add(const Group& other) {
    area.add(other.area);
    marks += other.marks;
    has_large_shape = has_large_shape || other.has_large_shape;
    bars.insert(bars.end(), other.bars.begin(), other.bars.end());
  }

  // Bars stand on one line, are equally thick and differ in length. Shaded cells do not.
  bool has_bars() const {
    std::map<std::tuple<bool, long, long>, std::set<long>> lengths;
    for (const Area& bar : bars) {
      lengths[{true, std::lround(bar.bottom), std::lround(bar.width() / 2)}].insert(
          std::lround(bar.height() / 2));
      lengths[{false, std::lround(bar.left), std::lround(bar.height() / 2)}].insert(
          std::lround(bar.width() / 2));
    }
    return std::ranges::any_of(lengths, [](const auto& kind) { return kind.second.size() >= 3; });
  }

  bool is_chart() const {
    return least_side(area) > kSmallestChart &&
           (has_large_shape || marks >= kFewestMarks || has_bars());
  }
};

class Finder {
 public:
  explicit Finder(const PageContents& page) : page_(page) {
    for (const Drawn& drawn : page.drawn) {
      if (drawn.type == pdfium::ObjectType::kText && !drawn.bounds.is_empty()) {
        texts_.push_back(drawn.bounds.centre());
      }
    }
    std::ranges::sort(texts_, {}, &ocrc_point::y);
  }

  void add_path(const Drawn& path) {
    if (least_side(path.bounds) <= kThickestRule) return axes_.push_back(path.bounds);
    int fills = 0;
    int strokes = 0;
    api().path_mode(path.object, &fills, &strokes);
    if (fills == 0 && strokes == 0) return;
    Shape shape;
    ocrc_point last{};
    for (int i = 0, count = api().segment_count(path.object); i < count; ++i) {
      pdfium::Segment* segment = api().segment(path.object, i);
      ocrc_point point{};
      api().segment_point(segment, &point.x, &point.y);
      point = transformed(point, path.placement);
      if (api().segment_type(segment) == SegmentType::kMove) {
        add_shape(std::exchange(shape, {}), path.clip, fills != 0);
      } else {
        shape.slant += std::min(std::abs(point.x - last.x), std::abs(point.y - last.y));
        ++shape.segments;
      }
      shape.area.add(last = point);
    }
    add_shape(shape, path.clip, fills != 0);
  }

  std::vector<Area> charts() {
    // An axis joins the bars that stand on it.
    for (const Area& axis : axes_) {
      const auto touches = [&](const Group& group) {
        return group.area.grown(1).meets(axis) && (group.has_large_shape || !group.bars.empty());
      };
      if (std::ranges::any_of(groups_, touches)) join({axis}, 1);
    }
    std::vector<Area> charts;
    for (const Group& group : groups_) {
      if (!group.is_chart()) continue;
      // Its frame holds its legend too.
      Area& chart = charts.emplace_back(group.area);
      for (const Area& frame : frames_) {
        if (area_of(frame.grown(2).within(group.area)) > 0.95F * area_of(group.area) &&
            frame.meets(group.area) && area_of(frame) < 4 * area_of(group.area)) {
          chart.add(frame);
        }
      }
    }
    return charts;
  }

 private:
  bool holds_text(const Area& area) const {
    for (auto text = std::ranges::lower_bound(texts_, area.top, {}, &ocrc_point::y);
         text != texts_.end() && text->y <= area.bottom; ++text) {
      if (area.holds(*text)) return true;
    }
    return false;
  }

  void add_shape(const Shape& shape, const Area& clip, bool is_filled) {
    const Area area = shape.area.within(clip);
    if (area.is_empty() || area_of(area) > 0.6F * area_of(page_.area)) return;
    const bool is_box =
        shape.slant < 0.1F || (shape.segments <= kMostSegmentsOfBox && shape.segments > 8 &&
                               shape.slant < 0.5F * least_side(area));
    if (!is_box) {
      const bool is_large =
          least_side(area) > kSmallestChart / 2 && shape.slant > kSmallestChart / 2;
      join({area, 1, is_large}, kNear);
    } else if (least_side(area) <= kThickestRule) {
      axes_.push_back(area);
    } else if (is_filled && !holds_text(area)) {
      if (++boxes_ < kMostBoxes) join({.area = area, .bars = {area}}, kNear);
    } else if (least_side(area) > kSmallestChart && frames_.size() < kMostBoxes) {
      frames_.push_back(area);
    }
  }

  void join(Group added, float reach) {
    for (size_t i = 0; i < groups_.size();) {
      if (!groups_[i].area.grown(reach).meets(added.area)) {
        ++i;
        continue;
      }
      groups_[i].add(added);
      added = std::move(groups_[i]);
      groups_.erase(groups_.begin() + static_cast<ptrdiff_t>(i));
      i = 0;
    }
    if (groups_.size() < kMostGroups) groups_.push_back(std::move(added));
  }

  const PageContents& page_;
  std::vector<ocrc_point> texts_;  // their middles, from the top down
  std::vector<Group> groups_;
  std::vector<Area> axes_;
  std::vector<Area> frames_;
  size_t boxes_ = 0;
};

}  // namespace

std::vector<Area> charts_of(const PageContents& page) {
  Finder finder(page);
  for (const Drawn& drawn : page.drawn) {
    if (drawn.type == pdfium::ObjectType::kPath && !drawn.bounds.is_empty()) finder.add_path(drawn);
  }
  return finder.charts();
}

}  // namespace ocrc::sdk
