// Tells captions, footnotes, headings and items from paragraphs.
#include "sdk/document/draft.h"

namespace ocrc::sdk::layout {
namespace {

constexpr size_t kMostHeadingRows = 3;
constexpr float kLeastHeadingScore = 0.7F;  // parts of a drawing may be read as large letters
constexpr int kMostHeadingWords = 20;
constexpr int kMostPlainHeadingWords = 9;  // of one that is set like the body

bool is_smaller(const Passage& passage, float size) {
  return passage.size * std::min(1.09F, size_tolerance(passage.rows[0].is_typed)) < size;
}

bool is_small(const Draft& draft, const Passage& passage) {
  return is_smaller(passage, draft.body_size);
}

bool lies_under(const Passage& upper, const Passage& lower) {
  return overlap_of(upper.place, lower.place) > 0 && lower.place.centre().y > upper.place.bottom;
}

bool lies_close_under(const Passage& upper, const Passage& lower, float gap) {
  return lies_under(upper, lower) && lower.place.top - upper.place.bottom < gap;
}

// "Table 2." may stand over its title.
bool is_title_of(const Passage& label, const Passage& passage) {
  return label.is(BlockType::kCaption) && label.rows.size() == 1 &&
         words_in(label.rows[0].text).count <= 1 && opens_caption(label.rows[0].text) &&
         passage.rows.size() <= 3 && !ends_sentence(passage.rows.back().text) &&
         lies_close_under(label, passage, passage.size);
}

// Short, and close under a figure.
bool is_unlabelled_caption(const Draft& draft, const Passage& above, const Passage& passage) {
  if (!above.is(BlockType::kFigure) || !lies_close_under(above, passage, 1.5F * draft.body_size))
    return false;
  const bool is_centred =
      std::abs(passage.place.centre().x - above.place.centre().x) < 0.1F * above.place.width() &&
      passage.place.width() < 0.9F * above.place.width();
  return passage.rows.size() <= 4 && std::ranges::count(passage.rows[0].text, '\t') < 2 &&
         passage.size < 1.1F * draft.body_size &&
         overlap_of(above.place, passage.place) > 0.8F * passage.place.width() &&
         (is_small(draft, passage) || (is_centred && passage.rows.size() == 1));
}

// 2 for "4.1 Costs"; 0 if it has no number.
uint8_t numbering_of(const Row& row) {
  const Marker& marker = row.marker;
  if (marker.family == Marker::kSection) return static_cast<uint8_t>(std::min(marker.value, 6U));
  const bool has_brackets = marker.size != 0 && (row.text[0] == '(' || row.text.starts_with("（"));
  if (marker.family >= Marker::kNumber) return has_brackets ? 2 : 1;
  const size_t digits = row.text.find_first_not_of("0123456789");
  return opens_chapter(row.text) || (digits - 1 < 2 && row.text[digits] == ' ') ? 1 : 0;
}

Words words_in(const Passage& passage) {
  Words all;
  for (const Row& row : passage.rows) {
    const Words words = layout::words_in(row.text);
    all = {all.letters + words.letters, all.count + words.count, all.others + words.others};
  }
  return all;
}

// `next` is the next passage of the body, or null.
bool is_heading(const Draft& draft, const Passage& passage, const Passage* next) {
  if (passage.rows.size() > kMostHeadingRows) return false;
  const Row& first = passage.rows[0];
  const std::string& end = passage.rows.back().text;
  const Words words = words_in(passage);
  if (words.letters < 2 || words.count > kMostHeadingWords || ends_clause(end) ||
      words.others > 2 * words.letters + 4 || std::ranges::any_of(passage.rows, &Row::has_gap)) {
    return false;
  }
  if (draft.page.lines[first.lines[0]].score < kLeastHeadingScore) return false;
  if ((first.text.starts_with('[') || first.text.starts_with('(')) && first.marker.size == 0 &&
      (end.ends_with(']') || end.ends_with(')')))
    return false;
  const float tolerance = size_tolerance(first.is_typed);
  const bool is_followed = next != nullptr && lies_under(passage, *next) && !next->rows.empty();
  // Beside what it heads, since a page may have text of several sizes.
  const bool heads_prose = is_followed && next->is_prose() && next->rows.size() > 1;
  const float body = heads_prose && next->size > draft.body_size ? next->size : draft.body_size;
  const float size = passage.size / body;
  const bool ends_in_stop = end.ends_with('.') || end.ends_with("。");
  const bool is_bulleted =
      first.marker.family == Marker::kBullet || first.marker.family == Marker::kDash;
  if (is_bulleted ||
      (starts_in_lower_case(first.text) && numbering_of(first) == 0 && size < 1.5F)) {
    return false;
  }
  if (size > 1.5F) return !ends_in_stop || words.count <= kMostPlainHeadingWords;
  const bool is_short = words.count <= kMostPlainHeadingWords;
  const bool is_bold = passage.is_bold && !draft.is_body_bold;
  if (ends_in_stop && !(is_short && is_bold && numbering_of(first) != 0)) return false;
  // In a picture, a little more size or weight is too weak a cue for a long text, or within a list.
  const bool is_in_list = first.marker.size != 0 && first.marker.family != Marker::kSection &&
                          is_followed && next->rows[0].marker.kind == first.marker.kind;
  const bool is_sentence = (!(is_short && is_bold) && passage.rows.size() > 1) ||
                           (end.ends_with(':') && words.count > 3);
  const bool is_last_word = next == nullptr && passage.place.top > draft.sheet.centre().y;
  if (!first.is_typed && (is_in_list || is_last_word || (is_sentence && size < 1.3F))) return false;
  if (size > tolerance) return true;
  const bool is_as_large =
      size * tolerance > 1 || (heads_prose && passage.size * tolerance > next->size);
  if (!is_as_large) return false;
  // "Name: Ada" is a field, however it is set.
  const bool is_field = first.text.find(": ") != std::string::npos && !heads_prose;
  if (is_bold)
    return next != nullptr && !is_field && (passage.rows.size() == 1 || passage.is_prose());

  if (passage.rows.size() > 1 || !is_short || next == nullptr || end.ends_with(':') ||
      end.ends_with("："))
    return false;
  const Marker::Family family = first.marker.family;
  const bool next_is_sibling = is_followed && next->rows[0].marker.kind == first.marker.kind &&
                               next->rows[0].marker.value == first.marker.value && !heads_prose;
  if (family == Marker::kSection || family == Marker::kChinese) return !next_is_sibling;
  if (opens_chapter(first.text)) return true;
  if (!heads_prose || next->rows[0].marker.family != Marker::kNone ||
      starts_in_lower_case(next->rows[0].text)) {
    return false;
  }
  const bool is_centred = std::abs(passage.place.centre().x - next->place.centre().x) <
                              std::max(body, 0.05F * next->place.width()) &&
                          passage.place.left > next->place.left + 0.3F * body;
  const bool hangs = next->place.left > passage.place.left + 0.7F * body;
  if (ends_sentence(end) && numbering_of(first) != 0) return false;  // a question in a list
  return is_centred || is_in_capitals(first.text) || (numbering_of(first) != 0 && !hangs);
}

}  // namespace

void mark_captions(Draft& draft) {
  const Passage* above = nullptr;
  bool takes_notes = false;  // `above` is a table, a figure, or a note to one
  for (Passage& passage : draft.passages) {
    if (passage.is(BlockType::kParagraph)) {
      const std::string& start = passage.rows[0].text;
      const bool is_note =
          takes_notes &&
          (opens_note(start)
               ? lies_close_under(*above, passage, 3 * draft.body_size)
               : is_small(draft, passage) && lies_close_under(*above, passage, passage.size) &&
                     (above->is(BlockType::kFootnote) ||
                      (above->is(BlockType::kTable) && ends_sentence(passage.rows.back().text))));
      if (opens_caption(start) ||
          (!is_note && above != nullptr &&
           (is_title_of(*above, passage) || is_unlabelled_caption(draft, *above, passage)))) {
        passage.block.type = BlockType::kCaption;
      } else if (is_note) {
        passage.block.type = BlockType::kFootnote;
      }
    }
    takes_notes = passage.rows.empty() || (takes_notes && is_aside(passage.block));
    above = &passage;
  }
}

// Small print at the foot of a column, from its first numbered passage on.
void mark_footnotes(Draft& draft) {
  const std::span<Passage> passages = draft.passages;
  if (!draft.has_prose()) return;
  for (size_t first = 1; first < passages.size(); ++first) {
    const Passage& note = passages[first];
    if (!note.is(BlockType::kParagraph) ||
        note.place.bottom < draft.sheet.top + draft.sheet.height() / 4 ||
        !opens_footnote(note.rows[0].text)) {
      continue;
    }
    const Passage& above = passages[first - 1];
    const Area* rule =
        draft.rule_between(std::max(above.place.bottom, note.place.top - 3 * note.size),
                           note.place.top + 0.3F * note.size, note.place);
    const bool is_ruled_off = rule != nullptr && !above.is(BlockType::kTable) &&
                              rule->width() < 0.45F * draft.sheet.width();
    const float body = std::max(draft.body_size, above.is_prose() ? above.size : 0);
    const auto fits = [&](const Passage& one) {
      return one.is(BlockType::kParagraph) &&
             (is_smaller(one, body) || (is_ruled_off && one.size < 1.05F * draft.body_size));
    };
    size_t end = first;
    while (end < passages.size() && fits(passages[end]) &&
           (end == first || passages[end].place.top > passages[end - 1].place.top)) {
      ++end;
    }
    if (end == first) continue;
    const Passage& last = passages[end - 1];
    const bool ends_column =
        end == passages.size() || !lies_under(last, passages[end]) ||
        passages[end].is(BlockType::kCaption) ||
        passages[end].place.top > draft.sheet.bottom - 0.13F * draft.sheet.height();
    // A list of references is small and numbered too, but has a heading.
    const bool is_headed = above.rows.size() == 1 && !ends_sentence(above.rows[0].text) &&
                           lies_under(above, note) && rule == nullptr &&
                           note.place.top - above.place.bottom < 2 * note.size;
    // "416 Use Factors" may be a footer.
    const bool reads_as_note = is_ruled_off || note.is_prose() || end - first > 1 ||
                               ends_sentence(note.rows.back().text) ||
                               !is_digit(note.rows[0].text[0]);
    for (size_t i = first; i < end && ends_column && !is_headed && reads_as_note; ++i) {
      const bool is_footer =
          i > first && !opens_footnote(passages[i].rows[0].text) &&
          passages[i].place.top - passages[i - 1].place.bottom > 0.7F * note.size;
      if (is_footer || is_page_number(passages[i].rows[0].text)) break;
      passages[i].block.type = BlockType::kFootnote;
    }
    first = end - 1;
  }
}

void mark_headings_and_items(Draft& draft) {
  const Passage* next = nullptr;
  for (auto passage = draft.passages.rbegin(); passage != draft.passages.rend(); ++passage) {
    if (passage->is(BlockType::kParagraph)) {
      const Row& first = passage->rows[0];
      Block& block = passage->block;
      if (is_heading(draft, *passage, next)) {
        block.type = BlockType::kHeading;
        block.looks.numbering = numbering_of(first);
        block.looks.is_in_capitals = is_in_capitals(first.text);
      } else if (first.marker.family != Marker::kNone && first.marker.family != Marker::kSection &&
                 (passage->rows.size() > 1 || first.marker.size < first.text.size())) {
        block.type = BlockType::kItem;
        block.marker = first.marker.size == 0 ? "•" : first.text.substr(0, first.marker.size);
        block.is_bulleted = first.marker.family < Marker::kNumber;
        block.looks.marker_kind = first.marker.kind;
      }
    }
    if (!passage->is(BlockType::kFurniture)) next = &*passage;
  }
}

}  // namespace ocrc::sdk::layout
