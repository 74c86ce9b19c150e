// Decides which bands start a row, and which only go on with wrapped cells.
#include <utility>

#include "sdk/document/tables/grid.h"

namespace ocrc::sdk::tables {
namespace {

// From the middle of one line to that of the next, in heights of text.
constexpr float kWidestLeading = 1.7F;
constexpr float kStaggered = 0.72F;
// Rows that are this much further apart than a cell's lines are told apart by that alone.
constexpr float kLooser = 1.22F;

enum class Start : uint8_t { kNone, kLikely, kFirm, kRuled };

float pitch(const Box& upper, const Box& lower) { return lower.y.middle() - upper.y.middle(); }

float quantile(std::vector<float>& values, float share) {
  if (values.empty()) return 0;
  const auto at = values.begin() + static_cast<ptrdiff_t>(share * (values.size() - 1.0F) + 0.01F);
  std::ranges::nth_element(values, at);
  return *at;
}

// The line pitch within cells, if rows lie clearly further apart than that; else 0.
float leading_of(const Grid& grid) {
  std::vector<float> of_words;
  std::vector<float> of_bands;
  float records = 0;
  float labelled = 0;
  std::vector<const Phrase*> above(grid.column_count());
  for (size_t i = grid.header_bands; i < grid.bands.size(); ++i) {
    const Band& band = grid.bands[i];
    bool has_stacked_numbers = false;
    for (const Phrase& phrase : band.phrases) {
      const Phrase* upper = std::exchange(above[phrase.first_column], &phrase);
      if (upper == nullptr) continue;
      has_stacked_numbers |= upper->cues.is_number() && phrase.cues.is_number();
      if (!phrase.cues.is_value()) of_words.push_back(pitch(*upper, phrase));
    }
    if (i == grid.header_bands) continue;
    of_bands.push_back(pitch(grid.bands[i - 1], band));
    if (has_stacked_numbers) ++records;
    if (band.phrases.size() > 1 && band.phrases[0].first_column == 0) ++labelled;
  }
  // If rows are set apart, then about as many of the pitches are wide as there are rows.
  const float wide = records > 0 ? 0.7F * records : 0.45F * labelled;
  const float rows = quantile(of_bands, 1 - wide / std::max<float>(1, of_bands.size()));
  std::erase_if(of_words, [&](float one) { return one * kLooser > rows || one < 0.7F * grid.em; });
  const float leading = quantile(of_words, 0.5F);
  return leading < kWidestLeading * grid.em ? leading : 0;
}

class RowFinder {
 public:
  explicit RowFinder(const Grid& grid)
      : grid_(grid), leading_(leading_of(grid)), open_(grid.column_count()) {}

  Start take(size_t band) {
    const Start start = band == 0 || grid_.columns_ruled_above(band) > 0 ? Start::kRuled
                        : band == grid_.header_bands                     ? Start::kFirm
                        : band < grid_.header_bands                      ? start_in_header(band)
                                                                         : start_in_body(band);
    if (start != Start::kNone) {
      std::ranges::fill(open_, OpenCell());
      cells_ = 0;
      has_number_ = false;
    }
    for (const Phrase& phrase : grid_.bands[band].phrases) {
      if (open_[phrase.first_column].top == nullptr) ++cells_;
      has_number_ = has_number_ || (phrase.cues.is_number() && phrase.first_column > 0);
      for (uint32_t i = phrase.first_column; i <= phrase.last_column; ++i)
        open_[i] = {open_[i].top == nullptr ? &phrase : open_[i].top, &phrase};
    }
    return start;
  }

 private:
  struct OpenCell {
    const Phrase* top = nullptr;
    const Phrase* last = nullptr;
  };

  Start start_in_header(size_t band) const {
    for (const Phrase& phrase : grid_.bands[band].phrases) {
      for (uint32_t i = phrase.first_column; i <= phrase.last_column; ++i) {
        const Phrase* upper = open_[i].last;
        if (upper != nullptr &&
            (upper->first_column < phrase.first_column || upper->last_column > phrase.last_column))
          return Start::kFirm;
      }
    }
    return Start::kNone;
  }

  float with_spacing(float wraps, const Phrase& upper, const Phrase& lower) const {
    const float distance = pitch(upper, lower);
    if (leading_ > 0) return wraps + (distance < 1.12F * leading_ ? 2.5F : -3);
    return distance > kWidestLeading * grid_.em ? wraps - 3 : wraps;
  }

  // A label alone on its band may also be a heading, or the first line of the next row's label.
  float lone_label(size_t band, float wraps) const {
    if (band + 1 == grid_.bands.size() || grid_.columns_ruled_above(band + 1) > 0) return wraps;
    const Phrase& label = grid_.bands[band].phrases[0];
    const Phrase& next = grid_.bands[band + 1].phrases[0];
    if (wraps >= 1) return wraps;
    if (next.first_column > 0) return wraps;
    const bool heads_next = next.x.begin > label.x.begin + grid_.em / 3;
    return heads_next || with_spacing(wrapping(label, label, next, grid_), label, next) >= 1
               ? -1
               : wraps;
  }

  Start start_in_body(size_t index) const {
    const Band& band = grid_.bands[index];
    const bool has_label = band.phrases[0].first_column == 0;
    float wraps = 0;
    float label_wraps = 0;
    size_t stacked = 0;
    size_t stacked_numbers = 0;
    bool has_fresh_number = false;
    for (const Phrase& phrase : band.phrases) {
      const OpenCell& cell = open_[phrase.first_column];
      if (cell.last == nullptr) {
        has_fresh_number = has_fresh_number || phrase.cues.is_number();
        continue;
      }
      const float own = wrapping(*cell.top, *cell.last, phrase, grid_);
      if (own < 0 && phrase.cues.is_value() && cell.last->cues.is_value()) ++stacked_numbers;
      if (phrase.first_column == 0) label_wraps = own;
      wraps += with_spacing(own, *cell.last, phrase);
      ++stacked;
    }
    if (stacked_numbers > 0) {
      const bool is_record = has_label ? label_wraps < 1 && band.phrases.size() > 1
                                       : stacked_numbers > 1 && stacked_numbers < stacked;
      return is_record ? Start::kFirm : Start::kLikely;
    }
    const float from_last = pitch(grid_.bands[index - 1], band);
    if (from_last < kStaggered * grid_.em) return Start::kNone;
    // The first line of a cell that is centred on the next row.
    if (cells_ > 1 && index + 1 < grid_.bands.size() && grid_.columns_ruled_above(index + 1) == 0 &&
        pitch(band, grid_.bands[index + 1]) < kStaggered * grid_.em)
      return Start::kLikely;
    if (stacked == 0) {
      const bool completes = !has_label && !has_number_ && from_last < kWidestLeading * grid_.em;
      return completes ? Start::kNone : Start::kLikely;
    }
    if (has_fresh_number && has_number_) wraps -= 2;
    if (!has_label) {
      // Beside numbers, words with neither a label nor numbers of their own only add to their row.
      wraps += has_number_ && !has_fresh_number ? 2.3F : 1;
    } else if (band.phrases.size() == 1) {
      wraps = lone_label(index, wraps);
    } else if (band.phrases.size() >= cells_ && open_[0].last != nullptr) {
      wraps -= 1.5F;
    }
    return wraps > 0 ? Start::kNone : Start::kLikely;
  }

  const Grid& grid_;
  const float leading_;
  std::vector<OpenCell> open_;  // the row so far, by column
  size_t cells_ = 0;
  bool has_number_ = false;
};

}  // namespace

float wrapping(const Phrase& top, const Phrase& upper, const Phrase& lower, const Grid& grid) {
  if (upper.cues.is_value() && lower.cues.is_value()) {
    if (upper.cues.ends_open) return 1;
    return lower.cues.starts_bracket && !upper.cues.starts_bracket ? 0.5F : -3;
  }
  if (upper.cues.kind == Cues::kSign || lower.cues.kind == Cues::kSign) return -2;
  if (upper.is_spanning() && upper.last_column > lower.last_column &&
      upper.x.end < grid.columns[lower.last_column].end + grid.em)
    return -2;
  if (lower.cues.starts_bullet) return top.cues.starts_bullet && lower.first_column > 0 ? 1 : -1;
  const float next_word =
      lower.cues.is_unspaced ? grid.em : grid.setting.tokens_of(lower)[0].x.size() + grid.em / 3;
  const Interval column = grid.columns[lower.first_column];
  const bool is_indented = upper.x.begin - column.begin < column.end - upper.x.end - grid.em &&
                           upper.x.begin - column.begin < 3 * grid.em;
  const bool is_full =
      (is_indented ? upper.x.end - column.begin : upper.x.size()) + next_word > column.size();
  const bool is_long =
      upper.words() >= 3 || (upper.cues.is_unspaced && upper.x.size() > 6 * grid.em);
  float wraps = !is_full ? -1.2F : is_long ? 0.4F : -0.3F;
  if (lower.cues.starts_small && !top.cues.starts_small) wraps += 2.2F;
  if (lower.cues.starts_bracket && !top.cues.starts_bracket) wraps += 2.2F;
  if (upper.cues.ends_open) wraps += 2.2F;
  if (upper.is_bold != lower.is_bold) wraps -= 1.5F;
  if (upper.cues.ends_colon || lower.cues.ends_colon) wraps -= 1;
  const bool is_outdented = lower.x.begin < top.x.begin - grid.em / 2 &&
                            std::abs(lower.x.middle() - top.x.middle()) > grid.em / 2 &&
                            std::abs(lower.x.end - top.x.end) > grid.em / 2;
  if (is_outdented && lower.first_column == 0) wraps -= 1;
  return std::clamp(wraps, -3.0F, 3.0F);
}

void find_rows(Grid& grid) {
  RowFinder finder(grid);
  std::vector<Start> starts;
  for (size_t band = 0; band < grid.bands.size(); ++band) starts.push_back(finder.take(band));
  const auto body = std::span(starts).subspan(grid.header_bands + 1);
  const auto ruled = std::ranges::count(body, Start::kRuled);
  const auto firm = std::ranges::count(body, Start::kFirm);
  const auto likely = std::ranges::count(body, Start::kLikely);
  grid.has_ruled_rows = grid.has_ruled_columns()
                            ? ruled >= std::max<ptrdiff_t>(firm, 1) && 4 * ruled >= likely
                            : ruled >= 2 && ruled >= 2 * firm + likely;
  for (uint32_t band = 0; band < starts.size(); ++band) {
    if (starts[band] < (grid.has_ruled_rows ? Start::kFirm : Start::kLikely)) continue;
    grid.row_starts.push_back(band);
    if (band < grid.header_bands) ++grid.header_rows;
  }
  grid.row_starts.push_back(starts.size());
}

}  // namespace ocrc::sdk::tables
