#include "runtime/ocr/ink/rules.h"

#include <algorithm>

#include "runtime/ocr/byte_vectors.h"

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

// A section is measured in one word, with the stroke at this bit. Broader ink counts as paper.
constexpr int kStrokeBit = 28;
constexpr int kMostThickest = kStrokeBit - 2;
// Each step along a stroke waits for the last, and whole numbers are much the quicker.
constexpr int kFractionBits = 16;
constexpr int64_t kPixel = 1 << kFractionBits;

struct Crossing {
  int first, end;
};

// The ink nearest to `middle`, up to `most` pixels each way. Empty if there is none.
inline Crossing ink_near(const BitMap& cuts, int along, int64_t middle, int most) {
  const int left = static_cast<int>(middle >> kFractionBits) - kStrokeBit;
  const uint64_t bits = cuts.from(left, along);
  int at = kStrokeBit;
  if ((bits >> at & 1) == 0) {
    const int nearer = (middle & kPixel / 2) == 0 ? -1 : 1;
    at += (bits >> (at + nearer) & 1) != 0 ? nearer : -nearer;
    if ((bits >> at & 1) == 0) return {left + at, left + at};
  }
  const auto before = static_cast<int>(zeros_on_top(~(bits << (BitMap::kWord - at))));
  const auto from = static_cast<int>(lowest_bit(~(bits >> at)));
  return {left + at - std::min(before, most), left + at + std::min(from, most)};
}

}  // namespace

// Adds the sections after `from`, up to the last that has ink.
Status RuleFinder::follow(const View& view, Section from, int way, int most_steps) {
  const BitMap& cuts = view.cuts();
  const int steps = static_cast<int>(std::min<int64_t>(
      {most_steps, way > 0 ? view.length() - 1 - from.along : from.along, steps_left_}));
  OCRC_TRY(sections_.reserve(sections_.size() + steps));
  const int thickest = thickest_;
  const auto longest_crossing = static_cast<int>(kLongestCrossing * text_height_);
  int64_t thickness = (from.end - from.first) * kPixel;
  auto middle = static_cast<int64_t>(from.middle * kPixel);
  int broken = 0;
  int crossing = 0;
  Section* next = sections_.end();
  const Section* kept = next;
  for (int along = from.along + way, end = along + way * steps; along != end; along += way) {
    const auto [first, last] = ink_near(cuts, along, middle, thickest + 1);
    const int width = last - first;
    const bool is_bare =
        width != 0 && width <= thickest && width * kPixel <= thickness + 3 * kPixel / 2;
    *next++ = {along, first, last, static_cast<float>(middle) / kPixel, is_bare};
    if (is_bare) {
      middle += ((first + last) * (kPixel / 2) - middle) / 3;
      thickness += (width * kPixel - thickness) / 8;
      broken = crossing = 0;
      kept = next;
      continue;
    }
    broken = width == 0 ? broken + 1 : 0;
    if (broken > kLongestBreak || ++crossing > longest_crossing) break;
    if (width != 0 && crossing <= thickest) kept = next;
  }
  steps_left_ -= next - sections_.end();
  sections_.truncate(static_cast<size_t>(kept - sections_.data()));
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
    const auto breadth = static_cast<uint32_t>(view.breadth());
    for (uint32_t across = clipped(point.y - reach + 0.5F, breadth);
         across < clipped(point.y + reach + 0.5F, breadth); ++across) {
      view.erase(static_cast<int>(point.x), static_cast<int>(across));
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
    if (foot.is_bare || !view.is_ink(foot.along, start) ||
        (!ticks_.empty() && foot.along - ticks_.back().along <= thickest_)) {
      continue;
    }
    const auto [first, end] = ink_near(turned.cuts(), start, foot.along * kPixel, thickest_ + 1);
    if (static_cast<float>(end - first) > thickness + 2) continue;
    const Section seed = {start, first, end, static_cast<float>(first + end) / 2, true};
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
  OCRC_TRY(follow(view, seed, -1, view.length()));
  std::reverse(sections_.begin(), sections_.end());
  OCRC_TRY(sections_.push(seed));
  OCRC_TRY(follow(view, seed, 1, view.length()));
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
      if (view.is_ink(section.along, section.first - 2) &&
          view.is_ink(section.along, section.end + 1))
        continue;
    }
    for (int across = section.first; across < section.end; ++across)
      view.erase(section.along, across);
  }
  return OCRC_OK;
}

Status RuleFinder::try_cut(const View& view, int along, const Cover& cover) {
  constexpr int kAtOnce = 56;
  for (int across = 0; across < view.breadth();) {
    // Read afresh each time, since a rule that is found is rubbed out.
    const auto clear =
        static_cast<int>(lowest_bit(view.cuts().from(across, along) | uint64_t{1} << kAtOnce));
    across += clear;
    if (clear == kAtOnce) continue;
    Section seed = {along, across, across, 0, true};
    for (int inked = kAtOnce; inked == kAtOnce; seed.end = across += inked)
      inked =
          static_cast<int>(lowest_bit(~view.cuts().from(across, along) | uint64_t{1} << kAtOnce));
    seed.middle = static_cast<float>(seed.first + seed.end) / 2;
    const Point point = {static_cast<float>(along), seed.middle};
    if (seed.end - seed.first > thickest_ ||
        cover.is_in_text((view.is_transposed ? Point{point.y, point.x} : point) * step_))
      continue;
    OCRC_TRY(try_seed(view, seed, cover));
  }
  return OCRC_OK;
}

Status RuleFinder::find(InkMap& ink, const Cover& cover, float text_height) {
  rules_.clear();
  combs_.clear();
  step_ = ink.step();
  text_height_ = std::max(text_height / step_, 6.0F);
  thickest_ = std::min(static_cast<int>(kThickestRule * text_height_) + 2, kMostThickest);
  const View level = {&ink, false};
  steps_left_ = int64_t{level.length()} * level.breadth() / 4;
  // Every rule crosses one of these cuts, at least.
  const auto pitch = static_cast<int>(kShortestRule * text_height_ * 0.9F);
  for (const View& view : {level, level.transposed()}) {
    for (int along = pitch / 2; along < view.length() && steps_left_ > 0; along += pitch)
      OCRC_TRY(try_cut(view, along, cover));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
