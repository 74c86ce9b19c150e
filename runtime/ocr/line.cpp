#include "runtime/ocr/line.h"

#include <algorithm>

namespace ocrc::runtime {

Status Path::add(Vector<Segment>& segments, const Rib& from, const Rib& to, float width) {
  store = &segments;
  if (count == 0) first = static_cast<uint32_t>(segments.size());
  const float start = count++ == 0 ? 0 : segments.back().end;
  return segments.push({from, to, start + width});
}

Status curve_through(Span<const Rib> ribs, Vector<Segment>& segments, Path& path, Quad& box) {
  // By its middle half: a ring's ends say nothing of the way it runs.
  const size_t skipped = (ribs.size() - 1) / 4;
  const Rib& early = ribs[skipped];
  const Rib& late = ribs[ribs.size() - 1 - skipped];
  const Axes axes = {unit(late.top + late.bottom - early.top - early.bottom)};
  Interval x;
  Interval y;
  for (const Rib& rib : ribs) {
    for (const Point end : {rib.top, rib.bottom}) {
      x.include(axes.from_picture(end).x);
      y.include(axes.from_picture(end).y);
    }
    if (&rib == ribs.begin()) continue;
    const Rib& before = (&rib)[-1];
    const Quad quad = {{before.top, rib.top, rib.bottom, before.bottom}};
    OCRC_TRY(path.add(segments, before, rib, quad.aspect()));
  }
  path.is_curve = true;
  box = axes.quad(x, y);
  return OCRC_OK;
}

bool Line::holds(Point point) const {
  if (!path.is_curve) return box.span_at(point.y).holds(point.x);
  return std::any_of(path.segments().begin(), path.segments().end(), [&](const Segment& part) {
    return Quad{{part.from.top, part.to.top, part.to.bottom, part.from.bottom}}
        .span_at(point.y)
        .holds(point.x);
  });
}

Rib Line::rib_at(float fraction) const {
  if (path.count == 0) {
    return {between(box.corners[0], box.corners[1], fraction),
            between(box.corners[3], box.corners[2], fraction)};
  }
  const Span<const Segment> segments = path.segments();
  const float at = (path.backwards ? 1 - fraction : fraction) * aspect();
  const Segment* segment = std::partition_point(segments.begin(), segments.end() - 1,
                                                [&](const Segment& one) { return one.end < at; });
  const float start = segment == segments.begin() ? 0 : segment[-1].end;
  const float share = (at - start) / std::max(segment->end - start, 1e-6F);
  const Point top = between(segment->from.top, segment->to.top, share);
  const Point bottom = between(segment->from.bottom, segment->to.bottom, share);
  return path.backwards ? Rib{bottom, top} : Rib{top, bottom};
}

Quad Line::slice(float begin, float end) const {
  if (path.count == 0) return box.slice(begin, end);
  const Rib first = rib_at(begin);
  const Rib last = rib_at(end);
  if (path.is_curve) return {{first.top, last.top, last.bottom, first.bottom}};
  const Point across = box.across();
  const auto in_box = [&](const Rib& rib) {
    return std::clamp(dot(rib.top - box.corners[0], across) / dot(across, across), 0.0F, 1.0F);
  };
  return box.slice(in_box(first), in_box(last));
}

Status Line::trace_outline(Vector<Point>& points) const {
  if (!path.is_curve) return points.append(box.corners, 4);
  const size_t ribs = path.count + 1;
  OCRC_TRY(points.resize(points.size() + 2 * ribs));
  Point* outline = points.end() - 2 * ribs;
  for (size_t i = 0; i < ribs; ++i) {
    const Rib& rib = i == 0 ? path.segments()[0].from : path.segments()[i - 1].to;
    outline[i] = rib.top;
    outline[2 * ribs - 1 - i] = rib.bottom;
  }
  if (path.backwards) std::swap_ranges(outline, outline + ribs, outline + ribs);
  return OCRC_OK;
}

Line Line::turned(int quarters) const {
  Line line{picture, box.turned(quarters), {}};
  line.script = script;
  if (quarters % 2 == 0) line.path = path;
  line.path.backwards ^= quarters == 2;
  return line;
}

void remove_dropped(Vector<Line>& lines) {
  const Line* end = std::remove_if(lines.begin(), lines.end(),
                                   [](const Line& line) { return line.is_dropped(); });
  lines.truncate(static_cast<size_t>(end - lines.begin()));
}

}  // namespace ocrc::runtime
