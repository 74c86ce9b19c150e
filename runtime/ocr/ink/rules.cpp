#include "runtime/ocr/ink/rules.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// In heights of a capital letter.
constexpr float kShortestRule = 2.6F;
constexpr float kThickestRule = 0.3F;
constexpr float kShortestTick = 0.25F;
constexpr float kLongestTick = 3.6F;
constexpr float kShortestDivider = 1.5F;
constexpr float kNarrowestCell = 0.9F;
constexpr float kWidestCell = 3.4F;
constexpr float kLongestInText = 10;
constexpr float kLongestCrossing = 1.5F;

constexpr int kLongestBreak = 2;  // pixels
constexpr float kLeastBareShare = 0.6F;
constexpr float kMostSlope = 0.3F;
constexpr float kMostBow = 0.02F;  // of its length, besides a pixel or two
constexpr float kLeastAlike = 3;
constexpr float kMostUnevenness = 0.15F;

}  // namespace

RuleFinder::Section RuleFinder::section_at(const View& view, int along, float middle) const {
  const auto is_ink = [&](int across) {
    return across >= 0 && across < view.breadth && view.at(along, across) > faint_;
  };
  int at = static_cast<int>(middle);
  const int nearer = middle - static_cast<float>(at) < 0.5F ? -1 : 1;
  if (!is_ink(at)) at += is_ink(at + nearer) ? nearer : -nearer;
  Section section = {along, at, at, middle, false};
  if (!is_ink(at)) return section;
  while (at - section.first <= thickest_ && is_ink(section.first - 1)) --section.first;
  while (section.end - at <= thickest_ && is_ink(section.end)) ++section.end;
  return section;
}

// Adds the sections after `from`, up to the last that has ink.
Status RuleFinder::follow(const View& view, Section from, int way, int most_steps) {
  auto thickness = static_cast<float>(from.end - from.first);
  float middle = from.middle;
  int broken = 0;
  int crossing = 0;
  size_t kept = sections_.size();
  for (int along = from.along + way; along >= 0 && along < view.length && most_steps-- > 0;
       along += way) {
    Section section = section_at(view, along, middle);
    const auto width = static_cast<float>(section.end - section.first);
    broken = width == 0 ? broken + 1 : 0;
    section.is_bare =
        width != 0 && width <= std::min(thickness + 1.5F, static_cast<float>(thickest_));
    crossing = section.is_bare ? 0 : crossing + 1;
    if (broken > kLongestBreak || static_cast<float>(crossing) > kLongestCrossing * text_height_ ||
        --steps_left_ < 0)
      break;
    if (section.is_bare) {
      middle += (static_cast<float>(section.first) + width / 2 - middle) / 3;
      thickness += (width - thickness) / 8;
    }
    OCRC_TRY(sections_.push(section));
    if (section.is_bare || (width != 0 && crossing <= thickest_)) kept = sections_.size();
  }
  sections_.truncate(kept);
  return OCRC_OK;
}

RuleFinder::Stroke RuleFinder::stroke_of(const View& view, size_t first) const {
  const Span<const Section> sections(sections_.data() + first, sections_.size() - first);
  const auto place = [](const Section& section) {
    return Point{static_cast<float>(section.along) + 0.5F, section.middle};
  };
  const Point from = place(sections[0]);
  const Point to = place(sections.back());
  const auto count = static_cast<float>(sections.size());
  const float slope = (to.y - from.y) / (to.x == from.x ? 1 : to.x - from.x);
  float bare = 0;
  float area = 0;
  float bow = 0;
  for (const Section& section : sections) {
    if (!section.is_bare) continue;
    ++bare;
    area += static_cast<float>(section.end - section.first);
    bow = std::max(bow, std::abs(section.middle - from.y - slope * (place(section).x - from.x)));
  }
  const auto in_picture = [&](Point point) {
    return (view.is_transposed ? Point{point.y, point.x} : point) * step_;
  };
  return {{in_picture(from), in_picture(to), area / std::max(bare, 1.0F) * step_},
          count,
          bare >= kLeastBareShare * count && std::abs(slope) <= kMostSlope &&
              bow <= 1.5F + kMostBow * count};
}

void RuleFinder::rub_out(const View& view, const Rule& rule) const {
  const auto in_view = [&](Point point) {
    return (view.is_transposed ? Point{point.y, point.x} : point) * (1 / step_);
  };
  const Point from = in_view(rule.from);
  const Point to = in_view(rule.to);
  const float reach = rule.thickness / step_ / 2 + 1;
  const auto steps = static_cast<int>(std::abs(to.x - from.x));
  for (int i = 0; i <= steps; ++i) {
    const Point point =
        between(from, to, static_cast<float>(i) / static_cast<float>(std::max(steps, 1)));
    const auto breadth = static_cast<uint32_t>(view.breadth);
    for (uint32_t across = clipped(point.y - reach + 0.5F, breadth);
         across < clipped(point.y + reach + 0.5F, breadth); ++across) {
      view.at(static_cast<int>(point.x), static_cast<int>(across)) = 0;
    }
  }
}

// On one side of the rule whose sections are at hand.
Status RuleFinder::find_ticks(const View& view, int side, float thickness) {
  ticks_.clear();
  const size_t count = sections_.size();
  const View turned = view.transposed();
  for (size_t i = 0; i < count; ++i) {
    const Section foot = sections_[i];
    const int start =
        static_cast<int>(foot.middle + static_cast<float>(side) * (thickness / 2 + 1.5F));
    if (foot.is_bare || start < 0 || start >= view.breadth ||
        view.at(foot.along, start) <= faint_ ||
        (!ticks_.empty() && foot.along - ticks_.back().along <= thickest_)) {
      continue;
    }
    Section seed = section_at(turned, start, static_cast<float>(foot.along) + 0.5F);
    const auto width = static_cast<float>(seed.end - seed.first);
    if (width > thickness + 2) continue;
    seed.middle = static_cast<float>(seed.first) + width / 2;
    seed.is_bare = true;
    OCRC_TRY(sections_.push(seed));
    OCRC_TRY(follow(turned, seed, side, static_cast<int>(kLongestTick * text_height_)));
    Stroke stroke = stroke_of(turned, count);
    sections_.truncate(count);
    if (!stroke.is_clean || stroke.length + 2 < kShortestTick * text_height_ ||
        stroke.length >= kLongestTick * text_height_)
      continue;
    const Point back = {0, static_cast<float>(side) * -2 * step_};
    stroke.rule.from = stroke.rule.from + (view.is_transposed ? Point{back.y, back.x} : back);
    stroke.rule.from = {std::max(stroke.rule.from.x, 0.0F), std::max(stroke.rule.from.y, 0.0F)};
    OCRC_TRY(ticks_.push({foot.along, stroke}));
  }
  return take_ticks(view);
}

// Those at an even pitch make a comb. Long ones part cells; the rest may be letters on the rule.
Status RuleFinder::take_ticks(const View& view) {
  const auto is_end = [&](size_t tick) {
    const int along = ticks_[tick].along;
    return static_cast<float>(
               std::min(along - sections_[0].along, sections_.back().along - along)) <=
           kWidestCell * text_height_;
  };
  for (size_t first = 0; first < ticks_.size();) {
    size_t last = first;
    float cells = 0;
    float alike = 0;  // ticks as long as the one before
    const auto gap = [&](size_t a, size_t b) {
      return static_cast<float>(ticks_[b].along - ticks_[a].along);
    };
    const float pitch = first + 1 < ticks_.size() ? gap(first, first + 1) : 0;
    // A letter may hide a tick, or pass for one.
    for (size_t next = first + 1; pitch >= kNarrowestCell * text_height_ &&
                                  pitch <= kWidestCell * text_height_ && next < ticks_.size();
         ++next) {
      const float steps = gap(last, next) / (cells == 0 ? pitch : gap(first, last) / cells);
      const float whole = std::round(steps);
      if (whole > 2) break;
      if (whole == 0 || std::abs(steps - whole) > kMostUnevenness) continue;
      alike += std::abs(ticks_[next].stroke.length - ticks_[last].stroke.length) <= 1 ? 1 : 0;
      cells += whole;
      last = next;
    }
    const bool is_comb =
        alike >= kLeastAlike && alike > cells / 2 && (is_end(first) || is_end(last));
    if (is_comb) {
      const Rule& second = ticks_[first + 1].stroke.rule;
      OCRC_TRY(combs_.push({ticks_[first].stroke.rule.from, ticks_[last].stroke.rule.from,
                            second.to - second.from, cells}));
    }
    for (const size_t start = first, end = (is_comb ? last : first) + 1; first < end; ++first) {
      const Stroke& stroke = ticks_[first].stroke;
      const float cell = is_comb ? gap(start, first) / gap(start, last) * cells : 0;
      const bool is_divider = !is_comb && stroke.length >= kShortestDivider * text_height_;
      if (is_divider) OCRC_TRY(rules_.push(stroke.rule));
      if (is_divider || (is_comb && std::abs(cell - std::round(cell)) <= kMostUnevenness))
        rub_out(view.transposed(), stroke.rule);
    }
  }
  return OCRC_OK;
}

Status RuleFinder::try_seed(const View& view, const Section& seed, const Cover& cover) {
  sections_.clear();
  OCRC_TRY(follow(view, seed, -1, view.length));
  std::reverse(sections_.begin(), sections_.end());
  OCRC_TRY(sections_.push(seed));
  OCRC_TRY(follow(view, seed, 1, view.length));
  if (static_cast<float>(sections_.size()) < kShortestRule * text_height_) return OCRC_OK;
  const Stroke stroke = stroke_of(view, 0);
  const Rule& rule = stroke.rule;
  // A stroke of a large letter, or the line on which Arabic is joined.
  const uint32_t line = cover.line_at(rule.from);
  const bool is_text = stroke.length < kLongestInText * text_height_ && line != kNone &&
                       cover.line_at(rule.to) == line &&
                       cover.line_at(between(rule.from, rule.to, 0.5F)) == line;
  if (!stroke.is_clean || is_text) return OCRC_OK;
  OCRC_TRY(rules_.push(rule));
  for (const int side : {-1, 1}) OCRC_TRY(find_ticks(view, side, rule.thickness / step_));
  // Where a glyph touches it, only the rule's own breadth goes.
  const float reach = rule.thickness / step_ / 2;
  for (Section section : sections_) {
    if (!section.is_bare) {
      section.first =
          std::max(section.first, static_cast<int>(std::lround(section.middle - reach)));
      section.end = std::min(section.end, static_cast<int>(std::lround(section.middle + reach)));
      // A rule that crosses this one has yet to be followed.
      const auto goes_on = [&](int across) {
        return across >= 0 && across < view.breadth && view.at(section.along, across) > faint_;
      };
      if (goes_on(section.first - 2) && goes_on(section.end + 1)) continue;
    }
    for (int across = section.first; across < section.end; ++across)
      view.at(section.along, across) = 0;
  }
  return OCRC_OK;
}

Status RuleFinder::find(InkMap& ink, const Cover& cover, float text_height) {
  rules_.clear();
  combs_.clear();
  const ProbabilityMap map = ink.depths();
  step_ = ink.step();
  text_height_ = std::max(text_height / step_, 6.0F);
  thickest_ = static_cast<int>(kThickestRule * text_height_) + 2;
  faint_ = ink.faint();
  steps_left_ = static_cast<int64_t>(uint64_t{map.width} * map.height / 4);
  const View level = {ink.pixels(),
                      1,
                      static_cast<ptrdiff_t>(map.stride),
                      static_cast<int>(map.width),
                      static_cast<int>(map.height),
                      false};
  // Every rule crosses one of these cuts, at least.
  const auto pitch = static_cast<int>(kShortestRule * text_height_ * 0.9F);
  for (const View& view : {level, level.transposed()}) {
    for (int along = pitch / 2; along < view.length && steps_left_ > 0; along += pitch) {
      const uint8_t* cut = &view.at(along, 0);
      for (int across = 0; across < view.breadth; ++across) {
        if (cut[across * view.across_step] <= faint_) continue;
        Section seed = {along, across, across, 0, true};
        while (across < view.breadth && cut[across * view.across_step] > faint_)
          seed.end = ++across;
        seed.middle = static_cast<float>(seed.first + seed.end) / 2;
        const Point point = {static_cast<float>(along), seed.middle};
        if (seed.end - seed.first > thickest_ ||
            cover.is_in_text((view.is_transposed ? Point{point.y, point.x} : point) * step_))
          continue;
        OCRC_TRY(try_seed(view, seed, cover));
      }
    }
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
