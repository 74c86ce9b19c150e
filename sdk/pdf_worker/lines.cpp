#include "sdk/pdf_worker/lines.h"

#include <cmath>
#include <numeric>
#include <tuple>

#include "sdk/outputs/scripts.h"

namespace ocrc::sdk {
namespace {

// In font sizes. What is drawn in one go may have wider gaps, as justified text does.
constexpr float kWidestGapInRun = 0.9F;
constexpr float kWidestGapBetweenRuns = 0.5F;
constexpr float kWordGap = 0.12F;
constexpr float kWordGapWithoutSpaces = 0.5F;
constexpr float kMostLetterSpacing = 0.45F;
constexpr float kBaselineTolerance = 0.25F;
constexpr float kMostRaised = 0.55F;  // a superscript, or a subscript lowered
constexpr float kTwinDistance = 0.15F;
constexpr float kGapWithRule = 0.2F;
constexpr size_t kLongestSuperscript = 8;

// Glyphs that were drawn one after another along a line.
struct Run {
  std::span<Glyph> glyphs;
  Glyph largest;
  float begin;
  float end;
};

auto kind_of(const Glyph& glyph) { return std::tuple(glyph.is_hidden, glyph.angle); }

bool share_baseline(const Glyph& a, const Glyph& b, bool one_may_be_raised) {
  const auto [smaller, larger] = std::minmax(a.size, b.size);
  const float offset = std::abs(a.baseline - b.baseline);
  return kind_of(a) == kind_of(b) &&
         (offset < kBaselineTolerance * smaller ||
          (one_may_be_raised && offset < kMostRaised * larger && larger < 2.2F * smaller));
}

bool are_twins(const Glyph& a, const Glyph& b) {
  return a.code == b.code && std::abs(a.baseline - b.baseline) < kTwinDistance * a.size &&
         std::abs(a.size - b.size) < 0.1F * a.size &&
         std::abs(a.begin - b.begin) < std::min(kTwinDistance * a.size, (a.end - a.begin) / 2);
}

bool follows(const Glyph& last, const Glyph& next) {
  return next.begin >= last.begin && share_baseline(last, next, true) &&
         next.begin - last.end < kWidestGapInRun * std::min(last.size, next.size);
}

std::vector<Run> runs_of(std::vector<Glyph>& glyphs) {
  glyphs.erase(std::ranges::unique(glyphs, are_twins).begin(), glyphs.end());
  std::vector<Run> runs;
  for (size_t first = 0, end = 1; first < glyphs.size(); first = end++) {
    while (end < glyphs.size() && follows(glyphs[end - 1], glyphs[end])) ++end;
    const std::span run(&glyphs[first], end - first);
    runs.push_back(
        {run, std::ranges::max(run, {}, &Glyph::size), run.front().begin, run.back().end});
  }
  return runs;
}

// Erases the glyphs of `second` that repeat those of `first`. False if others lie on one another.
bool mesh(const Run& first, const Run& second) {
  bool is_clear = true;
  auto near = first.glyphs.begin();
  for (Glyph& glyph : second.glyphs) {
    const float reach = kTwinDistance * glyph.size;
    while (near != first.glyphs.end() && near->end < glyph.begin - reach) ++near;
    bool collides = false;
    for (auto other = near;
         other != first.glyphs.end() && other->begin < glyph.end && glyph.code != 0; ++other) {
      if (are_twins(*other, glyph)) {
        other->is_bold = true;
        glyph.code = 0;
      }
      collides = collides || (other->code > ' ' && glyph.middle() > other->begin &&
                              glyph.middle() < other->end);
    }
    if (collides && glyph.code > ' ') is_clear = false;
  }
  return is_clear;
}

bool belong_together(const Run& a, const Run& b) {
  const Run& smaller = a.largest.size < b.largest.size ? a : b;
  const float gap = std::max(a.begin, b.begin) - std::min(a.end, b.end);
  if (gap > kWidestGapBetweenRuns * smaller.largest.size) return false;
  const bool may_be_raised = smaller.glyphs.size() <= kLongestSuperscript &&
                             smaller.largest.size < 0.9F * std::max(a.largest.size, b.largest.size);
  return share_baseline(a.largest, b.largest, may_be_raised) && (gap >= 0 || mesh(a, b));
}

// For each run, the first run of its line.
std::vector<size_t> group(const std::vector<Run>& runs) {
  std::vector<size_t> leaders(runs.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](size_t run) {
    while (leaders[run] != run) run = leaders[run] = leaders[leaders[run]];
    return run;
  };
  std::vector<size_t> downwards = leaders;
  std::ranges::stable_sort(downwards, {}, [&](size_t run) {
    return std::pair(kind_of(runs[run].largest), runs[run].largest.baseline);
  });
  for (auto upper = downwards.begin(); upper != downwards.end(); ++upper) {
    const Glyph& glyph = runs[*upper].largest;
    for (auto lower = upper + 1;
         lower != downwards.end() && kind_of(runs[*lower].largest) == kind_of(glyph) &&
         runs[*lower].largest.baseline < glyph.baseline + glyph.size;
         ++lower) {
      const auto [earlier, later] = std::minmax(*upper, *lower);
      if (!belong_together(runs[earlier], runs[later])) continue;
      const size_t one = leader_of(earlier);
      const size_t other = leader_of(later);
      leaders[std::max(one, other)] = std::min(one, other);
    }
  }
  for (size_t run = 0; run < runs.size(); ++run) leaders[run] = leader_of(run);
  return leaders;
}

// The usual gap between its letters, in font sizes.
float letter_spacing(const GlyphLine& line) {
  constexpr size_t kEnoughGaps = 3;
  std::vector<float> gaps;
  size_t wide = 0;
  for (size_t i = 1; i < line.size(); ++i) {
    if (!is_letter(line[i - 1].code) || !is_letter(line[i].code)) continue;
    gaps.push_back((line[i].begin - line[i - 1].end) / line[i].size);
    if (gaps.back() > kWordGap / 2) ++wide;
  }
  if (wide < kEnoughGaps || 10 * wide < 9 * gaps.size()) return 0;
  std::ranges::sort(gaps);
  const float usual = gaps[gaps.size() / 2];
  return usual < kMostLetterSpacing ? usual : 0;
}

class WordSetter {
 public:
  explicit WordSetter(std::span<const Area> rules) {
    std::ranges::copy_if(rules, std::back_inserter(uprights_),
                         [](const Area& rule) { return rule.height() > rule.width(); });
    std::ranges::sort(uprights_, {}, &Area::left);
  }

  void add(const GlyphLine& glyphs, std::vector<GlyphLine>& lines) const {
    const float spacing = letter_spacing(glyphs);
    const Glyph* last = nullptr;
    bool after_space = false;
    for (const Glyph& glyph : glyphs) {
      if (glyph.is_space()) {
        after_space = true;
        continue;
      }
      const float gap =
          last == nullptr ? 0 : (glyph.begin - last->end) / std::max(last->size, glyph.size);
      if (last == nullptr || (gap > kGapWithRule && has_rule_between(*last, glyph))) {
        lines.emplace_back().reserve(glyphs.size());
      } else if (after_space || gap - spacing > word_gap(*last, glyph)) {
        Glyph space = *last;
        space.code = ' ';
        space.marks = {};
        space.is_unmapped = false;
        space.begin = std::min(last->end, space.end = glyph.begin);
        lines.back().push_back(space);
      }
      lines.back().push_back(glyph);
      last = &glyph;
      after_space = false;
    }
  }

 private:
  static float word_gap(const Glyph& left, const Glyph& right) {
    const bool unspaced =
        is_written_without_spaces(left.code) || is_written_without_spaces(right.code);
    return unspaced ? kWordGapWithoutSpaces : kWordGap;
  }

  bool has_rule_between(const Glyph& left, const Glyph& right) const {
    if (left.angle != 0) return false;
    for (auto rule = std::ranges::lower_bound(uprights_, left.end, {}, &Area::left);
         rule != uprights_.end() && rule->left < right.begin; ++rule) {
      if (rule->top < left.baseline - 0.7F * left.size && rule->bottom > left.baseline) return true;
    }
    return false;
  }

  std::vector<Area> uprights_;
};

}  // namespace

std::vector<GlyphLine> lines_of(std::vector<Glyph> glyphs, std::span<const Area> rules) {
  const std::vector<Run> runs = runs_of(glyphs);
  const std::vector<size_t> leaders = group(runs);
  std::vector<GlyphLine> gathered(runs.size());
  std::vector<bool> is_pieced(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) {
    GlyphLine& line = gathered[leaders[run]];
    is_pieced[leaders[run]] = leaders[run] != run;
    line.reserve(runs[run].glyphs.size());
    std::ranges::copy_if(runs[run].glyphs, std::back_inserter(line),
                         [](const Glyph& glyph) { return glyph.code != 0; });
  }
  const WordSetter setter(rules);
  std::vector<GlyphLine> lines;
  for (size_t run = 0; run < runs.size(); ++run) {
    if (is_pieced[run]) std::ranges::stable_sort(gathered[run], {}, &Glyph::middle);
    setter.add(gathered[run], lines);
  }
  return lines;
}

}  // namespace ocrc::sdk
