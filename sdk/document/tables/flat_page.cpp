#include "sdk/document/tables/flat_page.h"

#include "sdk/document/tables/cues.h"

namespace ocrc::sdk::tables {
namespace {

// In heights of text.
constexpr float kShortestProse = 11;
constexpr float kWidestLeading = 2.3F;
constexpr float kDeepestIndent = 3.5F;

constexpr float kLargestPicture = 0.5F;  // of the page
constexpr size_t kLinesAhead = 12;       // a table beside a paragraph may come between its lines

Strip strip_of(const Line& line, const Flattening& flattening) {
  const ocrc_point start = flattening.from_picture(start_of(line.box));
  const ocrc_point end = flattening.from_picture(end_of(line.box));
  const ocrc_point top = flattening.from_picture(halfway(line.box[0], line.box[1]));
  const ocrc_point bottom = flattening.from_picture(halfway(line.box[3], line.box[2]));
  Strip strip;
  strip.is_turned = std::abs(end.y - start.y) > std::abs(end.x - start.x);
  for (const ocrc_point point : {start, end, top, bottom}) strip.x.add(point.x);
  const float height = std::abs(strip.is_turned ? bottom.x - top.x : bottom.y - top.y);
  const float middle = halfway(top, bottom).y;
  strip.y = {middle - height / 2, middle + height / 2};
  return strip;
}

// Prose is three or more long lines of like length, whose sentences run on from one to the next.
void mark_prose(std::vector<Strip>& strips, const Page& page) {
  const auto next_of = [&](size_t i) -> size_t {
    const float em = strips[i].y.size();
    for (size_t k = i + 1; k < std::min(strips.size(), i + kLinesAhead); ++k) {
      const float pitch = strips[k].y.middle() - strips[i].y.middle();
      if (pitch > em / 2 && pitch < kWidestLeading * em &&
          std::abs(strips[k].x.begin - strips[i].x.begin) < kDeepestIndent * em)
        return k;
    }
    return 0;
  };
  std::vector<size_t> lines;
  std::vector<bool> is_seen(strips.size());
  for (size_t first = 0; first < strips.size(); ++first) {
    const Strip& top = strips[first];
    if (is_seen[first] || top.x.size() < kShortestProse * top.y.size()) continue;
    lines = {first};
    size_t running_on = 0;
    for (size_t next = 0; (next = next_of(lines.back())) != 0;) {
      const float shortfall = (top.x.end - strips[next].x.end) / top.x.size();
      if (shortfall < -0.25F) break;
      const Cues cues = cues_of(page.lines[strips[next].line].text);
      const bool is_justified = std::abs(shortfall) < 0.015F && cues.is_unspaced;
      if (cues.starts_small || is_justified) ++running_on;
      if (shortfall < 0.25F || cues.starts_small || cues.is_unspaced) lines.push_back(next);
      if (shortfall >= 0.25F) break;
    }
    const bool is_prose = lines.size() >= 3 && 2 * running_on >= lines.size() - 1;
    for (const size_t line : lines) {
      is_seen[line] = true;
      strips[line].is_prose = strips[line].is_prose || is_prose;
    }
  }
}

}  // namespace

FlatPage::FlatPage(const Page& page) : page(page), flattening(page) {
  std::vector<Rule> levels;
  std::vector<Rule> uprights;
  std::vector<float> heights;
  strips.reserve(page.lines.size());
  heights.reserve(page.lines.size());
  for (uint32_t i = 0; i < page.lines.size(); ++i) {
    const Line& line = page.lines[i];
    Strip strip = strip_of(line, flattening);
    if (line.text.empty() || !std::isnormal(strip.y.size()) || !std::isfinite(strip.x.size()))
      continue;
    strip.line = i;
    strips.push_back(strip);
    heights.push_back(strip.y.size());
    if (is_typed_rule(line.text)) levels.push_back({strip.y.middle(), strip.x});
  }
  if (strips.empty()) return;
  std::ranges::nth_element(heights, heights.begin() + std::ssize(heights) / 2);
  em = heights[heights.size() / 2];
  mark_prose(strips, page);
  std::ranges::sort(strips, {}, [](const Strip& strip) { return strip.y.middle(); });

  for (const ocrc_mark& mark : page.marks) {
    Box box;
    const auto add = [&](ocrc_point point) {
      const auto [x, y] = flattening.from_picture(point);
      box.add({{x, x}, {y, y}});
    };
    if (mark.kind == OCRC_MARK_PICTURE) {
      std::ranges::for_each(mark.box, add);
      const float area = static_cast<float>(page.width) * static_cast<float>(page.height);
      if (box.x.size() * box.y.size() < kLargestPicture * area) pictures.push_back(box);
      continue;
    }
    std::ranges::for_each(ends_of(mark), add);
    constexpr float kLeastAspect = 8;
    if (box.x.size() > kLeastAspect * box.y.size()) levels.push_back({box.y.middle(), box.x});
    if (box.y.size() > kLeastAspect * box.x.size()) uprights.push_back({box.x.middle(), box.y});
  }
  level = Rules(std::move(levels), em);
  upright = Rules(std::move(uprights), em);
}

std::span<Strip> FlatPage::strips_within(Interval y) {
  const auto middle = [](const Strip& strip) { return strip.y.middle(); };
  const auto first = std::ranges::lower_bound(strips, y.begin, {}, middle);
  return {first, std::ranges::upper_bound(first, strips.end(), y.end, {}, middle)};
}

Interval FlatPage::x_of(const Quad& box) const {
  const float start = flattening.from_picture(start_of(box)).x;
  const float end = flattening.from_picture(end_of(box)).x;
  return {std::min(start, end), std::max(start, end)};
}

}  // namespace ocrc::sdk::tables
