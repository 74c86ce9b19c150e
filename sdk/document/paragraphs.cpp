// Splits the rows into passages: where a line ends, how far the next lies, and where that starts.
#include <bitset>

#include "sdk/document/draft.h"
#include "sdk/outputs/scripts.h"
#include "sdk/support/median.h"

namespace ocrc::sdk::layout {
namespace {

// Lengths are in font sizes.
constexpr float kUsualPitch = 1.45F;  // on a page with no prose to show it
constexpr float kLoosestPitch = 2.1F;
constexpr float kWidestPitch = 3;
constexpr float kNarrowestProse = 7;
constexpr float kNarrowestColumn = 12;
constexpr float kLongLine = 20;  // too long to have been broken by hand
constexpr float kLarge = 1.4F;   // times the body's size
constexpr float kNearlyFull = 0.6F;

// The next row's first word would not have fitted.
bool is_full(const Row& row, const Row& next) {
  const float room = (row.edge - row.box.right) / row.size;
  return room < ems_of_first_word(next.text) + 1 || (row.is_justified && !ends_sentence(row.text));
}

bool is_centred_on(const Row& a, const Row& b) {
  return std::abs(a.box.centre().x - b.box.centre().x) < kIndent * a.size &&
         std::abs(a.box.left - b.box.left) > kIndent * a.size;
}

bool is_near(const Row& upper, const Row& lower) {
  return is_under(upper, lower) &&
         pitch_between(upper, lower) < kWidestPitch * std::min(upper.size, lower.size);
}

// The words themselves say that the sentence goes on.
bool reads_on(const Row& row, const Row& next) {
  if (!starts_in_lower_case(next.text) || next.marker.family != Marker::kNone || row.has_gap) {
    return false;
  }
  const std::string_view word = std::string_view(next.text).substr(0, next.text.find(' '));
  if (word.find_first_of("@/") != std::string_view::npos || word.starts_with("www.")) return false;
  return !ends_sentence(row.text) || is_full(row, next);
}

// The row ended because it had no more room, and not because its writer broke it.
bool wraps(const Row& row, const Row& next, bool is_in_prose) {
  if (row.has_gap || next.has_gap || is_typed_rule(row.text) || is_typed_rule(next.text))
    return false;
  const float width = row.box.width() / row.size;
  const bool is_hyphenated = row.text.ends_with('-') && row.text.size() > 2;
  if (reads_on(row, next)) {
    return is_hyphenated || (width > kNarrowestProse &&
                             (is_full(row, next) || is_centred_on(row, next) || width > kLongLine ||
                              row.box.width() > kNearlyFull * (row.edge - row.margin)));
  }
  if (width < kNarrowestProse || !is_full(row, next)) return false;
  const bool is_one_word = row.text.find(' ') == std::string::npos && first_of(row.text) < 0x530;
  if (is_one_word && !is_hyphenated && !row.text.ends_with('/') && !is_wide(last_of(row.text)))
    return false;
  const auto is_labelled = [](const Row& one) { return one.text.find(": ") < 25; };
  if (is_labelled(row) && is_labelled(next)) return false;
  const bool is_wide_script = is_wide(last_of(row.text)) || is_wide(first_of(next.text));
  const bool has_case = !is_wide_script && !is_in_capitals(row.text);
  const Words words = words_in(row.text);
  const bool ends_in_small_word =
      !ends_sentence(row.text) &&
      starts_in_lower_case(std::string_view(row.text).substr(row.text.rfind(' ') + 1));
  const bool is_sentence = words.count >= 3 && 2 * words.others < words.letters &&
                           width > (ends_in_small_word ? kNarrowestColumn : kLongLine);
  return is_sentence || is_hyphenated || is_wide_script || is_in_prose ||
         (has_case && (row.is_justified || row.marker.family != Marker::kNone));
}

// "A. Smith" opens no list unless there is a "B." too.
void drop_lone_letters(std::span<Row> rows) {
  std::bitset<0x532> seen;
  const auto is_lettered = [](const Row& row) {
    return row.marker.family == Marker::kLetter || row.marker.family == Marker::kRoman;
  };
  for (const Row& row : rows) {
    if (is_lettered(row)) seen.set(row.marker.value);
  }
  const int romans = static_cast<int>(
      std::ranges::count(rows, Marker::kRoman, [](const Row& row) { return row.marker.family; }));
  for (Row& row : rows) {
    Marker& marker = row.marker;
    if (!is_lettered(row)) continue;
    const bool follows_letter = seen[marker.value - 1];
    if (marker.family == Marker::kRoman && follows_letter && marker.size <= 3) {  // (h), (i), (j)
      marker.kind += Marker::kLetter - Marker::kRoman;
      marker.family = Marker::kLetter;
    }
    const bool has_sibling =
        marker.family == Marker::kRoman ? romans > 1 : follows_letter || seen[marker.value + 1];
    if (!has_sibling && row.text[marker.size - 1] == '.') marker = {};
  }
}

class Splitter {
 public:
  Splitter(std::span<Row> rows, float body_size) : rows_(rows), body_size_(body_size) {
    std::vector<WeightedValue> pitches;
    for (size_t i = 0; i + 1 < rows.size(); ++i) {
      Row& row = rows[i];
      row.is_wrapped =
          is_near(row, rows[i + 1]) && wraps(row, rows[i + 1], i > 0 && rows[i - 1].is_wrapped);
      if (row.is_wrapped && !ends_sentence(row.text)) {
        pitches.push_back({pitch_between(row, rows[i + 1]) / row.size});
      }
    }
    if (!pitches.empty()) {
      usual_pitch_ = weighted_median(std::move(pitches));
      return;
    }
    // With no prose, the closest rows show it, unless all are as far apart as paragraphs.
    for (size_t i = 0; i + 1 < rows.size(); ++i) {
      if (is_near(rows[i], rows[i + 1]))
        pitches.push_back({pitch_between(rows[i], rows[i + 1]) / rows[i].size});
    }
    const float middle = pitches.size() < 2 ? 0 : weighted_median(std::move(pitches));
    usual_pitch_ = middle < kLoosestPitch ? std::max(kUsualPitch, middle) : kUsualPitch;
  }

  // Whether row `at` starts a passage, after the one that began with row `first`.
  bool opens(size_t first, size_t at) const {
    const Row& above = rows_[at - 1];
    const Row& row = rows_[at];
    if (above.type != row.type) return true;
    if (row.type == BlockType::kCode) return !is_under_in_listing(above, row);
    if (row.type == BlockType::kFormula) {
      return row.box.top - above.box.bottom > row.size || row.box.bottom < above.box.top - row.size;
    }
    if (!is_near(above, row) || is_typed_rule(above.text) || is_typed_rule(row.text)) return true;
    if (row.box.left > above.box.left + 3 * row.size && is_page_number(row.text)) return true;
    const bool surely_goes_on = above.is_wrapped && reads_on(above, row);
    if (changes_style(first, at, surely_goes_on) || leaves_gap(first, at, surely_goes_on)) {
      return true;
    }
    if (surely_goes_on) return false;
    // What is left of a sentence may look like a marker or a caption by chance.
    const bool is_mid_sentence = above.is_wrapped && !ends_sentence(above.text) &&
                                 !above.text.ends_with(';') && !above.text.ends_with("；");
    if (row.marker.family != Marker::kNone) {
      const bool hangs = row.box.left < above.box.left - kIndent * row.size && at - first > 1;
      const bool is_sibling = rows_[first].marker.family != Marker::kNone &&
                              row.box.left < rows_[first].box.left + kIndent * row.size;
      if (row.marker.family == Marker::kBullet || !is_mid_sentence || hangs || is_sibling) {
        return true;
      }
    }
    if (!is_mid_sentence && (opens_caption(row.text) || opens_note(row.text))) return true;
    if (above.text.size() == above.marker.size) return false;
    return above.is_wrapped ? moves_start(first, at) : ends_early(first, at);
  }

 private:
  static bool is_under_in_listing(const Row& above, const Row& row) {
    return row.box.top > above.box.top && row.box.top - above.box.bottom < 4 * row.size;
  }

  const Row* row_after(size_t at) const {
    return at + 1 < rows_.size() && is_near(rows_[at], rows_[at + 1]) ? &rows_[at + 1] : nullptr;
  }

  bool changes_style(size_t first, size_t at, bool surely_goes_on) const {
    const Row& above = rows_[at - 1];
    const Row& row = rows_[at];
    const bool is_typed = above.is_typed && row.is_typed;
    const float ratio = ratio_of(above.size, row.size);
    if (is_typed && ratio > (surely_goes_on ? 1.25F : 1.08F)) return true;
    if (!is_typed) {
      // In a picture, size and weight are estimates, and poor ones for a few letters.
      const bool is_mid_sentence = above.is_wrapped && !ends_sentence(above.text);
      const bool is_set_alike =
          is_mid_sentence && above.is_justified && (at - first > 1 || row.is_justified);
      const bool is_short = std::min(above.box.width(), row.box.width()) < 4 * row.size;
      if (surely_goes_on || is_set_alike || (is_short && above.is_wrapped)) return ratio > 1.6F;
      if (ratio > (is_short || is_mid_sentence ? 1.22F : 1.15F)) return true;
    }
    if (above.is_bold == row.is_bold || surely_goes_on) return false;
    // A paragraph may open with bold words, or have some.
    if (!above.is_wrapped) return true;
    return row.is_bold ? ends_sentence(above.text) && !row.is_wrapped
                       : rows_[first].is_bold && !above.is_justified;
  }

  bool leaves_gap(size_t first, size_t at, bool surely_goes_on) const {
    const Row& above = rows_[at - 1];
    const Row& row = rows_[at];
    const float size = std::max(above.size, row.size);
    const bool is_mid_sentence = above.is_wrapped && !ends_sentence(above.text);
    float usual = usual_pitch_ * size;
    if (at - first > 1) {
      usual = pitch_between(rows_[at - 2], above);
    } else if (const Row* next = row_after(at); next != nullptr && row.is_wrapped) {
      usual = pitch_between(row, *next);
    } else if (is_mid_sentence) {
      usual += 0.3F * size;
    }
    const float tolerance = surely_goes_on    ? 0.8F
                            : is_mid_sentence ? 0.5F
                            : row.is_typed    ? 0.22F
                                              : 0.35F;
    return pitch_between(above, row) > usual + tolerance * size;
  }

  // After a full row, only the place where the next one starts can tell.
  bool moves_start(size_t first, size_t at) const {
    const Row& above = rows_[at - 1];
    const Row& row = rows_[at];
    const float shift = (row.box.left - above.box.left) / row.size;
    if (std::abs(shift) < kIndent) return false;
    const Row* next = row_after(at);
    const bool next_goes_back =
        next != nullptr && next->box.left < row.box.left - kIndent * row.size;
    if (is_centred_on(above, row) && !(row.is_wrapped && next_goes_back)) return false;
    if (at - first == 1) {
      // Either the first line is indented, or all the others are.
      if (shift < 0 || above.marker.family != Marker::kNone) return false;
      return next_goes_back && (ends_sentence(above.text) || !ends_sentence(row.text));
    }
    // Text that passes round a picture stays where it has moved to.
    if (shift > 0) return ends_sentence(above.text) || (next_goes_back && row.is_wrapped);
    return ends_sentence(above.text) || rows_[first].box.left < above.box.left - kIndent * row.size;
  }

  // Short rows stay together, as in an address, unless there is prose on either side.
  bool ends_early(size_t first, size_t at) const {
    const Row& above = rows_[at - 1];
    const Row& row = rows_[at];
    const bool is_large = row.size > kLarge * body_size_;
    if (above.has_gap != row.has_gap &&
        (is_large || (above.has_gap ? row : above).box.width() > kLongLine * row.size)) {
      return true;
    }
    if (const Marker& marker = rows_[first].marker; marker.family != Marker::kNone) {
      const bool hangs = row.box.left > rows_[first].box.left + kIndent * row.size;
      return !hangs || marker.family == Marker::kSection || marker.family == Marker::kChinese ||
             (row.is_wrapped && row_after(at)->box.left < row.box.left - kIndent * row.size);
    }
    const bool is_centred = is_centred_on(above, row);
    if (is_centred && !ends_sentence(above.text) && !row.is_justified) return false;
    if (is_large && !is_full(above, row)) return true;  // two titles
    if (row.is_wrapped || (at - first > 1 && rows_[at - 2].is_wrapped)) return true;
    if (above.has_gap || row.has_gap) return false;
    const bool is_aligned = std::abs(above.box.left - row.box.left) < 2 * kIndent * row.size ||
                            std::abs(above.box.right - row.box.right) < kIndent * row.size ||
                            std::abs(above.box.centre().x - row.box.centre().x) < row.size;
    const bool is_indented = above.box.left > above.margin + kIndent * row.size;
    return !is_aligned || (ends_sentence(above.text) && is_indented);
  }

  std::span<Row> rows_;
  float body_size_;
  float usual_pitch_;  // in font sizes
};

Passage passage_of(std::span<Row> rows) {
  Passage passage{.block = {.type = rows[0].type}, .rows = rows};
  rows.back().is_wrapped = false;
  float length = 0;
  float bold_length = 0;
  for (const Row& row : rows) {
    passage.place.add(row.place);
    const float width = std::max(1.0F, row.box.width());
    passage.size += row.size * width;
    length += width;
    if (row.is_bold) bold_length += width;
  }
  passage.size /= length;
  passage.is_bold = bold_length > 0.7F * length;
  return passage;
}

}  // namespace

bool Passage::is_prose() const { return std::ranges::any_of(rows, &Row::is_wrapped); }

void split_into_passages(Draft& draft) {
  const std::span<Row> rows = draft.rows;
  drop_lone_letters(rows);
  const Splitter splitter(rows, draft.body_size);
  for (size_t first = 0, end = 1; first < rows.size(); first = end++) {
    while (end < rows.size() && !splitter.opens(first, end)) ++end;
    draft.passages.push_back(passage_of(rows.subspan(first, end - first)));
  }
  draft.wrapped_rows = static_cast<int>(std::ranges::count_if(
      rows, [](const Row& row) { return row.is_wrapped && !is_in_capitals(row.text); }));
}

}  // namespace ocrc::sdk::layout
