#include "sdk/document/tables/columns.h"

namespace ocrc::sdk::tables {
namespace {

// A title or a heading may well run across columns.
constexpr float kWeightOfLonePhrase = 0.4F;
// In heights of text.
constexpr float kOverhang = 0.5F;
constexpr float kSameBorder = 0.5F;

// A place that fewer phrases cross than on either side of it; or an upright rule.
struct Candidate {
  Border border;
  float crossing = 0;
  int passing = 0;  // the gaps that it lies in
  int votes = 0;    // those of them that need it
  float clear_votes = 0;
  bool is_out = false;
};

// Between two phrases of a band, with the candidates that lie in it.
struct Gap {
  std::span<Candidate> candidates;
  float clearness;  // from 0 for a mere space, to 1
};

// OCR's boxes of neighbours may touch, so a phrase counts as a little narrower than it is.
Interval core_of(const Phrase& phrase) {
  return phrase.x.grown(-std::min(0.1F * phrase.y.size(), phrase.x.size() / 4));
}

std::vector<Candidate> valleys_of(std::span<const Band> bands) {
  struct Edge {
    float at;
    float step;
  };
  std::vector<Edge> edges;
  for (const Band& band : bands) {
    const float weight = band.phrases.size() == 1 ? kWeightOfLonePhrase : 1;
    for (const Phrase& phrase : band.phrases) {
      edges.push_back({core_of(phrase).begin, weight});
      edges.push_back({core_of(phrase).end, -weight});
    }
  }
  std::ranges::sort(edges, {}, &Edge::at);
  std::vector<Candidate> valleys;
  double depth = 0;
  for (size_t i = 0; i + 1 < edges.size(); ++i) {
    depth += edges[i].step;
    if (edges[i].step < 0 && edges[i + 1].step > 0)
      valleys.push_back({{(edges[i].at + edges[i + 1].at) / 2, false}, static_cast<float>(depth)});
  }
  return valleys;
}

// Upright rules that pass by some text without running through it.
void add_rules(std::span<const Band> bands, const FlatPage& flat,
               std::vector<Candidate>& candidates) {
  Interval x;
  for (const Band& band : bands) x.add(band.x);
  float last = -Interval::kFar;
  for (const Rule& rule : flat.upright.within(x.grown(-flat.em / 4))) {
    const auto first = std::ranges::lower_bound(bands, rule.along.begin, {},
                                                [](const Band& band) { return band.y.middle(); });
    if (first == bands.end() || first->y.middle() > rule.along.end ||
        rule.along.size() < first->y.size() || rule.at < last + kSameBorder * flat.em)
      continue;
    candidates.push_back({{last = rule.at, true}});
  }
}

// Gives each gap a border, with as few borders as can be. Gaps with least choice come first.
void vote(std::span<const Gap> gaps, std::span<Candidate> candidates) {
  for (Candidate& candidate : candidates) candidate.clear_votes = candidate.votes = 0;
  const auto merit = [](const Candidate& c) {
    return std::tuple(!c.is_out, c.border.is_ruled, c.votes > 0,
                      static_cast<float>(c.passing) - 2 * c.crossing);
  };
  for (const Gap& gap : gaps) {
    Candidate& best = *std::ranges::max_element(gap.candidates, {}, merit);
    ++best.votes;
    best.clear_votes += gap.clearness;
  }
}

void drop_empty_columns(std::vector<Border>& borders, std::span<const Band> bands) {
  std::vector<bool> has_start(borders.size() + 1);
  std::vector<bool> has_end(borders.size() + 1);
  for (const Band& band : bands) {
    for (const Phrase& phrase : band.phrases) {
      const auto [first, last] = columns_of(phrase, borders);
      has_start[first] = has_end[last] = true;
    }
  }
  std::vector<Border> kept;
  bool has_ended = false;
  for (size_t i = 0; i < borders.size(); ++i) {
    has_ended = has_ended || has_end[i];
    if (!has_ended || !has_start[i + 1]) continue;
    kept.push_back(borders[i]);
    has_ended = false;
  }
  borders = std::move(kept);
}

}  // namespace

std::vector<Border> borders_of(std::span<const Band> bands, const FlatPage& flat) {
  std::vector<Candidate> candidates = valleys_of(bands);
  const size_t valleys = candidates.size();
  add_rules(bands, flat, candidates);
  const bool has_rules = candidates.size() > valleys;
  const auto place = [](const Candidate& candidate) { return candidate.border.at; };
  std::ranges::sort(candidates, {}, place);

  std::vector<Gap> gaps;
  int rows = 0;
  for (const Band& band : bands) {
    if (band.phrases.size() > 1) ++rows;
    for (size_t i = 1; i < band.phrases.size(); ++i) {
      const Phrase& left = band.phrases[i - 1];
      const Phrase& right = band.phrases[i];
      const Interval between{core_of(left).end, core_of(right).begin};
      if (has_rules &&
          flat.upright.find(between.grown(kOverhang * flat.em), band.y.grown(-flat.em / 4)))
        continue;
      const auto first = std::ranges::lower_bound(candidates, between.begin, {}, place);
      auto end = first;
      for (; end != candidates.end() && place(*end) <= between.end; ++end) ++end->passing;
      // In a header, one narrow gap may be all that shows a column.
      const bool is_clear = rows <= 2 || between.size() > 1.2F * flat.em;
      if (first != end) gaps.push_back({{first, end}, right.is_close ? 0 : is_clear ? 1 : 0.5F});
    }
  }
  std::ranges::stable_sort(gaps, {}, [](const Gap& gap) { return gap.candidates.size(); });

  // Among ruled columns, a gap is more often chance: in justified text, or before a note's mark.
  const int fewest_votes = has_rules ? std::max(2, std::min(4, rows / 2)) : 1;
  const auto is_weak = [&](const Candidate& c) {
    return !c.border.is_ruled && (c.votes < fewest_votes || c.clear_votes < 1 ||
                                  static_cast<float>(c.votes) < (has_rules ? 2 : 1) * c.crossing);
  };
  for (Candidate& c : candidates) c.is_out = static_cast<float>(c.passing) < c.crossing;
  vote(gaps, candidates);
  for (Candidate& c : candidates) c.is_out = c.is_out || (c.votes > 0 && is_weak(c));
  vote(gaps, candidates);

  std::vector<Border> borders;
  for (const Candidate& c : candidates) {
    if (!c.is_out && !is_weak(c)) borders.push_back(c.border);
  }
  drop_empty_columns(borders, bands);
  return borders;
}

ColumnRange columns_of(const Box& phrase, std::span<const Border> borders) {
  const Interval core = phrase.x.grown(-std::min(kOverhang * phrase.y.size(), phrase.x.size() / 2));
  const auto column_at = [&](float x) {
    return static_cast<uint32_t>(std::ranges::lower_bound(borders, x, {}, &Border::at) -
                                 borders.begin());
  };
  const uint32_t first = column_at(core.begin);
  return {first, std::max(first, column_at(core.end))};
}

}  // namespace ocrc::sdk::tables
