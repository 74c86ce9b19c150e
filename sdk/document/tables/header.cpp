// Finds a table's header.
#include "sdk/document/tables/grid.h"

namespace ocrc::sdk::tables {
namespace {

constexpr uint32_t kMostHeaderBands = 10;

bool has_label(const Band& band) { return band.phrases[0].first_column == 0; }

// Most of what stands beside the first column is numbers, other than years.
bool holds_values(const Band& band, const Grid& grid) {
  int balance = 0;
  bool has_any = false;
  for (const Phrase& phrase : band.phrases) {
    const std::string_view text = grid.setting.text_of(phrase);
    const bool is_value = phrase.cues.is_number() ? !phrase.cues.starts_bracket && !is_year(text)
                                                  : stands_for_value(text);
    if (phrase.first_column == 0 || (phrase.cues.kind == Cues::kSign && !is_value)) continue;
    has_any = has_any || is_value;
    balance += is_value ? 2 : -1;
  }
  return has_any && balance >= 0;
}

// Whether a phrase of the band has two or more under it.
bool heads_others(size_t band, const Grid& grid) {
  return band + 1 < grid.bands.size() &&
         std::ranges::any_of(grid.bands[band].phrases, [&](const Phrase& phrase) {
           const Phrase* left = phrase_in(grid.bands[band + 1], phrase.first_column);
           const Phrase* right = phrase_in(grid.bands[band + 1], phrase.last_column);
           return left != right &&
                  (phrase.first_column > 0 || band == 0 || grid.bands[band].phrases.size() > 1);
         });
}

bool is_bold(const Band& band) { return band.phrases.back().is_bold; }

// A rule under one phrase shows which columns it stands over.
void widen_to_underlines(size_t index, Grid& grid) {
  Band& band = grid.bands[index];
  const Interval below{band.y.middle(), grid.bands[index + 1].y.middle()};
  for (Phrase& phrase : band.phrases) {
    const Rule* rule = grid.setting.flat.level.find(below, {phrase.x.middle(), phrase.x.middle()});
    const auto is_over = [&](const Phrase& other) { return rule->along.holds(other.x.middle()); };
    if (rule == nullptr || rule->along.holds(grid.columns[0].middle()) ||
        std::ranges::count_if(band.phrases, is_over) > 1)
      continue;
    const auto is_free = [&](uint32_t column) {
      return column < grid.column_count() && rule->along.holds(grid.columns[column].middle()) &&
             phrase_in(band, column) == nullptr &&
             !grid.setting.flat.upright.find(
                 {std::min(phrase.x.end, grid.columns[column].middle()),
                  std::max(phrase.x.end, grid.columns[column].middle())},
                 {below.begin, below.begin});
    };
    while (is_free(phrase.first_column - 1)) --phrase.first_column;
    while (is_free(phrase.last_column + 1)) ++phrase.last_column;
  }
}

// The bands above the first rule that runs right across; or 0, if those cannot be a header.
uint32_t bands_above_rule(const Grid& grid) {
  int records = 0;
  size_t most_phrases = 0;
  for (uint32_t i = 1; i < std::min<size_t>(grid.bands.size(), kMostHeaderBands + 1); ++i) {
    const Band& above = grid.bands[i - 1];
    // Numbers may be headings, but not where every column has one already.
    if (has_label(above) && holds_values(above, grid) &&
        (++records > 1 || most_phrases == grid.column_count()))
      return 0;
    most_phrases = std::max(most_phrases, above.phrases.size());
    const bool is_across =
        grid.columns_ruled_above(i) == grid.column_count() ||
        (grid.columns_ruled_above(i) + 1 == grid.column_count() && !grid.is_ruled_above(i, 0) &&
         has_label(grid.bands[i]) && holds_values(grid.bands[i], grid));
    if (is_across && most_phrases > 1 &&
        (!heads_others(i - 1, grid) || holds_values(grid.bands[i], grid)))
      return i;
  }
  return 0;
}

uint32_t bands_above_values(const Grid& grid) {
  const auto values =
      std::ranges::count_if(grid.bands, [&](const Band& band) { return holds_values(band, grid); });
  const bool is_numeric = 3 * values >= std::ssize(grid.bands);
  const Phrase* label = nullptr;
  bool has_row = false;
  for (uint32_t i = 0; i < std::min<size_t>(grid.bands.size(), kMostHeaderBands); ++i) {
    const Band& band = grid.bands[i];
    const bool is_new_label =
        has_label(band) && (label == nullptr ? band.phrases.size() == 1
                                             : wrapping(*label, *label, band.phrases[0], grid) < 1);
    if (holds_values(band, grid) && (has_label(band) || has_row)) return i;
    if (has_row && !heads_others(i - 1, grid) &&
        (is_new_label ||
         (has_label(band) && band.y.begin - grid.bands[i - 1].y.end > 0.8F * grid.em) ||
         (!is_numeric && has_label(band) && label == nullptr)))
      return i;
    if (has_label(band)) label = band.phrases.data();
    has_row = has_row || band.phrases.size() > 1;
  }
  return 0;
}

// A heading with no rule under it stands over the columns that it is in the middle of.
void widen_to_centre(size_t index, Grid& grid) {
  Band& band = grid.bands[index];
  const auto first_under = [&](uint32_t column) -> std::pair<const Phrase*, size_t> {
    for (size_t i = index + 1; i < grid.header_bands; ++i) {
      if (const Phrase* phrase = phrase_in(grid.bands[i], column)) return {phrase, i};
    }
    return {};
  };
  // Its own heading lies wholly below this band.
  const auto is_open = [&](uint32_t column) {
    const Phrase* under = first_under(column).first;
    const Phrase* over = index == 0 ? nullptr : phrase_in(grid.bands[index - 1], column);
    return under != nullptr && under->y.begin > band.y.end - 0.25F * grid.em &&
           !phrase_in(band, column) &&
           (over == nullptr || over->y.end < band.y.begin + 0.25F * grid.em);
  };
  const std::vector<Phrase> before = band.phrases;
  const size_t headings = before.size() - (has_label(band) ? 1 : 0);
  for (size_t i = 0; i < before.size(); ++i) {
    Phrase& phrase = band.phrases[i];
    if (phrase.first_column == 0) continue;
    const auto [under, under_band] = first_under(phrase.first_column);
    if (under != nullptr && under->is_spanning() && under->last_column >= phrase.last_column &&
        !grid.is_ruled_above(under_band, phrase.first_column) &&
        (i == 0 || band.phrases[i - 1].last_column < under->first_column) &&
        (i + 1 == before.size() || before[i + 1].first_column > under->last_column)) {
      phrase.first_column = under->first_column;
      phrase.last_column = under->last_column;
      continue;
    }
    const bool is_aligned =
        under != nullptr && std::min({std::abs(under->x.middle() - phrase.x.middle()),
                                      std::abs(under->x.begin - phrase.x.begin),
                                      std::abs(under->x.end - phrase.x.end)}) < grid.em / 2;
    const bool are_groups = headings >= 2 && (grid.column_count() - 1) % headings == 0 &&
                            grid.column_count() - 1 >= 3 * headings;
    const bool is_first_line =
        is_aligned && (under->cues.starts_small ||
                       (!are_groups && under->y.begin - phrase.y.end < 0.5F * grid.em &&
                        std::abs(under->y.size() - phrase.y.size()) < 0.15F * grid.em));
    if (grid.has_ruled_columns() || (!phrase.is_spanning() && is_first_line)) continue;
    // It may have the columns that are nearer to it than to its neighbours.
    const auto is_own = [&](uint32_t column) {
      if (column == 0 || column >= grid.column_count() || !is_open(column)) return false;
      const auto distance = [&](const Phrase& other) {
        return std::abs(other.x.middle() - grid.columns[column].middle());
      };
      const bool is_left = column < phrase.first_column;
      if (is_left ? i == 0 || before[i - 1].first_column == 0 : i + 1 == before.size()) return true;
      const Phrase& other = before[is_left ? i - 1 : i + 1];
      return is_left || distance(phrase) < 1.5F * distance(other);
    };
    uint32_t least = phrase.first_column;
    uint32_t most = phrase.last_column;
    while (is_own(least - 1)) --least;
    while (is_own(most + 1)) ++most;
    while (least <= before[i].first_column && most >= before[i].last_column) {
      const Interval x{grid.columns[least].begin, grid.columns[most].end};
      const float miss = x.middle() - phrase.x.middle();
      if (std::abs(miss) < 0.3F * x.size() / static_cast<float>(most - least + 1)) {
        phrase.first_column = least;
        phrase.last_column = most;
        break;
      }
      miss > 0 ? --most : ++least;
    }
  }
}

// The top row of a ruled table's second page is no header, though a rule lies under it.
bool is_like_body(bool has_rule, const Grid& grid) {
  const Band& top = grid.bands[0];
  const Band& next = grid.bands[grid.header_bands];
  if (!has_label(top) || is_bold(top) != is_bold(next)) return false;
  if (has_rule && grid.header_bands + 1 < grid.bands.size()) {
    bool has_other_rule = false;
    for (size_t i = grid.header_bands + 1;
         i < std::min<size_t>(grid.bands.size(), grid.header_bands + 4); ++i)
      has_other_rule = has_other_rule || grid.columns_ruled_above(i) > 0;
    if (!has_other_rule ||
        (holds_values(next, grid) && grid.columns_ruled_above(grid.header_bands + 1) == 0 &&
         holds_values(grid.bands[grid.header_bands + 1], grid)))
      return false;
  }
  const Phrase& label = top.phrases[0];
  const bool is_definition = top.phrases.size() == 2 && top.phrases[1].words() > 6 &&
                             !top.phrases[1].is_spanning() && !top.phrases[1].is_bold;
  return holds_values(top, grid) || label.cues.ends_colon || is_definition ||
         (label.cues.is_number() && next.phrases[0].cues.is_number());
}

}  // namespace

void find_header(Grid& grid) {
  const size_t candidates = std::min<size_t>(grid.bands.size() - 1, kMostHeaderBands);
  for (size_t i = 0; i < candidates; ++i) {
    if (i > 0 && has_label(grid.bands[i]) && holds_values(grid.bands[i], grid)) break;
    if (i > 0 && grid.columns_ruled_above(i) == grid.column_count() &&
        grid.bands[i - 1].phrases.size() > 1 && !heads_others(i - 1, grid))
      break;
    widen_to_underlines(i, grid);
  }
  const uint32_t above_rule = bands_above_rule(grid);
  grid.header_bands = above_rule > 0 ? above_rule : bands_above_values(grid);
  if (grid.header_bands > 0 && is_like_body(above_rule > 0, grid)) grid.header_bands = 0;
  for (size_t i = grid.header_bands; i-- > 1;) widen_to_centre(i - 1, grid);
}

}  // namespace ocrc::sdk::tables
