// Sets phrases in columns.
#include "sdk/document/tables/grid.h"

namespace ocrc::sdk::tables {
namespace {

// With more places than this for each phrase, it is scattered text, and would take long.
constexpr size_t kMostPlacesPerPhrase = 12;

void place(Phrase& phrase, const Grid& grid) {
  const auto [first, last] = columns_of(phrase, grid.borders);
  phrase.first_column = first;
  phrase.last_column = last;
}

void measure_columns(Grid& grid) {
  grid.columns.assign(grid.borders.size() + 1, {});
  for (const Band& band : grid.bands) {
    for (const Phrase& phrase : band.phrases) {
      if (!phrase.is_spanning()) grid.columns[phrase.first_column].add(phrase.x);
    }
  }
  for (size_t i = 0; i < grid.columns.size(); ++i) {
    if (grid.columns[i].size() >= 0) continue;
    grid.columns[i] = {i == 0 ? grid.box.x.begin : grid.borders[i - 1].at,
                       i == grid.borders.size() ? grid.box.x.end : grid.borders[i].at};
  }
}

// Whether the nearest cells above and below are values.
bool is_among_values(size_t band, uint32_t column, const Grid& grid) {
  constexpr size_t kBandsAround = 6;
  int balance = 0;
  for (size_t i = band - std::min(band, kBandsAround);
       i < std::min(grid.bands.size(), band + kBandsAround); ++i) {
    const Phrase* phrase = phrase_in(grid.bands[i], column);
    if (phrase != nullptr && !phrase->is_spanning()) balance += phrase->cues.is_value() ? 1 : -1;
  }
  return balance > 0;
}

// A phrase that may span columns is cut only at a wide space, or between numbers. Any other is cut
// at each space that lies at a border, unless that would put a row's words among numbers.
void add_cut(Phrase phrase, size_t band, bool may_span, const Grid& grid,
             std::vector<Phrase>& phrases) {
  const Setting& setting = grid.setting;
  const std::span tokens = setting.tokens_of(phrase);
  const bool is_record = grid.bands[band].phrases.back().cues.is_number() && band > 0;
  std::vector<uint32_t> cuts;
  for (uint32_t column = phrase.first_column, i = 1; column < phrase.last_column; ++column) {
    const Interval gutter =
        Interval{grid.columns[column].end, grid.columns[column + 1].begin}.grown(grid.em / 2);
    const auto space = [&](uint32_t k) { return Interval{tokens[k - 1].x.end, tokens[k].x.begin}; };
    const auto merit = [&](uint32_t k) {
      return 4 * space(k).size() - std::abs(space(k).middle() - grid.borders[column].at);
    };
    uint32_t best = 0;
    for (; i < tokens.size() && space(i).begin < gutter.end; ++i) {
      if (space(i).end > gutter.begin && (best == 0 || merit(i) > merit(best))) best = i;
    }
    if (best == 0) continue;
    const Cues right = cues_of(setting.text_of(tokens[best]));
    const bool are_numbers =
        right.is_number() && cues_of(setting.text_of(tokens[best - 1])).is_number();
    const bool is_out_of_place =
        is_record && !right.is_value() && is_among_values(band, column + 1, grid);
    const bool is_wide =
        !grid.borders[column].is_ruled &&
        space(best).size() >
            std::max(0.5F * grid.em, 1.3F * setting.letter_width(tokens[best - 1], tokens[best]));
    if (!(may_span || is_out_of_place) || are_numbers || is_wide)
      cuts.push_back(phrase.first_token + best);
    i = best + 1;
  }
  cuts.push_back(phrase.end_token);
  uint32_t first = phrase.first_token;
  for (const uint32_t cut : cuts) {
    place(phrases.emplace_back(setting.part_of(phrase, first, cut)), grid);
    first = cut;
  }
}

bool is_headed_below(const Phrase& phrase, size_t band, const Grid& grid) {
  constexpr size_t kBandsAhead = 3;
  for (size_t i = band + 1; i < std::min(grid.bands.size(), band + 1 + kBandsAhead); ++i) {
    const Phrase* left = phrase_in(grid.bands[i], phrase.first_column);
    const Phrase* right = phrase_in(grid.bands[i], phrase.last_column);
    if (right != nullptr && left != right &&
        (!right->cues.is_value() || is_year(grid.setting.text_of(*right))))
      return true;
  }
  return false;
}

void cut_and_join(size_t index, Grid& grid) {
  Band& band = grid.bands[index];
  if (std::ranges::any_of(band.phrases, &Phrase::is_spanning)) {
    const bool has_value = std::ranges::any_of(band.phrases, &Cues::is_number, &Phrase::cues);
    std::vector<Phrase> phrases;
    for (const Phrase& phrase : band.phrases) {
      if (!phrase.is_spanning()) {
        phrases.push_back(phrase);
        continue;
      }
      // Where a border's rule is left out, or a label runs on into empty cells, cells are joined.
      const bool may_span =
          band.phrases.size() == 1 || grid.borders[phrase.first_column].is_ruled ||
          (phrase.first_column == 0 && index > 0 &&
           !cues_of(grid.setting.text_of(grid.setting.tokens_of(phrase).back())).is_value()) ||
          (!has_value && is_headed_below(phrase, index, grid));
      add_cut(phrase, index, may_span, grid, phrases);
    }
    band.phrases = std::move(phrases);
  }
  size_t kept = 0;
  for (size_t i = 1; i < band.phrases.size(); ++i) {
    Phrase& left = band.phrases[kept];
    Phrase right = band.phrases[i];
    // A phrase that only hangs over into its neighbour's column does not join it.
    if (!right.is_close && right.first_column == left.last_column) {
      if (left.is_spanning()) {
        --left.last_column;
      } else if (right.is_spanning()) {
        ++right.first_column;
      }
    }
    if (right.first_column > left.last_column) {
      band.phrases[++kept] = right;
    } else {
      left = grid.setting.part_of(left, left.first_token, right.end_token);
      left.last_column = std::max(left.last_column, right.last_column);
    }
  }
  band.phrases.resize(kept + 1);
}

// Where a ruled border has no rule, the cells on its two sides are one.
void widen_to_rules(Band& band, const Grid& grid) {
  const Rules& upright = grid.setting.flat.upright;
  const Interval y{band.y.middle(), band.y.middle()};
  const auto is_open = [&](uint32_t index) {
    const Border& border = grid.borders[index];
    const Interval near = Interval{border.at, border.at}.grown(grid.em / 2);
    return upright.find(near, y) == nullptr;
  };
  const auto is_ruled = [&](uint32_t index) { return grid.borders[index].is_ruled; };
  for (size_t i = 0; i < band.phrases.size(); ++i) {
    Phrase& phrase = band.phrases[i];
    const uint32_t least = i == 0 ? 0 : band.phrases[i - 1].last_column + 1;
    const uint32_t most = i + 1 == band.phrases.size() ? grid.column_count() - 1
                                                       : band.phrases[i + 1].first_column - 1;
    uint32_t first = phrase.first_column;
    uint32_t last = phrase.last_column;
    bool lacks_rule = false;
    for (; first > least && is_open(first - 1); --first) lacks_rule |= is_ruled(first - 1);
    for (; last < most && is_open(last); ++last) lacks_rule |= is_ruled(last);
    for (uint32_t k = phrase.first_column; k < phrase.last_column; ++k) lacks_rule |= is_ruled(k);
    const bool is_alone =
        (first == 0 || !is_open(first - 1)) && (last + 1 == grid.column_count() || !is_open(last));
    if (!is_alone || !(lacks_rule || (phrase.is_spanning() && band.phrases.size() > 1))) continue;
    phrase.first_column = first;
    phrase.last_column = last;
  }
}

void mark_rules(Grid& grid) {
  grid.rule_marks.resize(grid.bands.size() * grid.columns.size());
  const auto middle = [](const Interval& column) { return column.middle(); };
  for (size_t i = 1; i < grid.bands.size(); ++i) {
    const Band& above = grid.bands[i - 1];
    for (const Rule& rule :
         grid.setting.flat.level.within({above.y.middle(), grid.bands[i].y.middle()})) {
      auto column = std::ranges::lower_bound(grid.columns, rule.along.begin, {}, middle);
      const Phrase* over = phrase_in(above, column - grid.columns.begin());
      const bool is_underline = over != nullptr && rule.at < over->y.end + 0.1F * grid.em &&
                                over->x.grown(0.2F * grid.em).holds(rule.along);
      for (; !is_underline && column != grid.columns.end() && column->middle() < rule.along.end;
           ++column)
        grid.rule_marks[i * grid.columns.size() + (column - grid.columns.begin())] = true;
    }
  }
}

}  // namespace

const Phrase* phrase_in(const Band& band, uint32_t column) {
  const auto found = std::ranges::lower_bound(band.phrases, column, {}, &Phrase::last_column);
  return found != band.phrases.end() && found->first_column <= column ? &*found : nullptr;
}

std::optional<Grid> set_in_columns(const Setting& setting, std::span<const Band> bands, Box box) {
  Grid grid{.setting = setting, .box = box, .borders = borders_of(bands, setting.flat)};
  size_t phrases = 0;
  for (const Band& band : bands) {
    phrases += band.phrases.size();
    grid.box.add(band);
    grid.em += band.y.size() / static_cast<float>(bands.size());
  }
  if (grid.borders.empty() || bands.size() * grid.borders.size() > kMostPlacesPerPhrase * phrases)
    return std::nullopt;
  grid.bands.assign(bands.begin(), bands.end());
  for (Band& band : grid.bands) {
    for (Phrase& phrase : band.phrases) place(phrase, grid);
  }
  measure_columns(grid);
  for (size_t i = grid.bands.size(); i-- > 0;) cut_and_join(i, grid);
  measure_columns(grid);
  if (std::ranges::any_of(grid.borders, &Border::is_ruled)) {
    for (Band& band : grid.bands) widen_to_rules(band, grid);
  }
  mark_rules(grid);
  return grid;
}

}  // namespace ocrc::sdk::tables
