// Running heads, footers and page numbers, as far as one page shows them. linker.cpp finds more.
#include "sdk/document/draft.h"

namespace ocrc::sdk::layout {
namespace {

// Shares of the page.
constexpr float kMargin = 0.13F;
constexpr float kNumberMargin = 0.17F;
constexpr float kMasthead = 0.07F;
constexpr float kSideMargin = 0.08F;
constexpr float kLargestOnAnyPage = 0.017F;  // a font size; a page of charts has no body to go by
constexpr float kLongestSheet = 1.8F;        // a longer one is a receipt
// In the body's font size.
constexpr float kApart = 0.7F;
constexpr float kFarApart = 2;
constexpr float kLargest = 1.3F;

bool may_be_furniture(const Passage& passage) {
  return passage.is(BlockType::kParagraph) && passage.rows.size() <= 3 &&
         !opens_note(passage.rows[0].text);
}

bool is_number(const Passage& passage) {
  return passage.rows.size() == 1 && is_page_number(passage.rows[0].text);
}

// At either end of a row, and well apart from its words.
bool has_number(const Draft& draft, const Passage& passage) {
  return std::ranges::any_of(passage.rows, [&](const Row& row) {
    const std::string_view text = row.text;
    if (is_page_number(text)) return true;
    for (const std::string_view end :
         {text.substr(0, text.find_first_of("\t|")), text.substr(text.find_last_of("\t|") + 1)}) {
      // "Total   25" is no footer, but "Page 2" is one anywhere.
      if (is_page_number(end) && (draft.has_prose() || words_in(end).letters > 3)) return true;
    }
    return draft.has_prose() && passage.rows.size() == 1 && !ends_sentence(text) &&
           row.lines.size() > 1 && row.size < 1.1F * draft.body_size &&
           (is_page_number(draft.page.lines[row.lines[0]].text) ||
            is_page_number(draft.page.lines[row.lines.back()].text));
  });
}

// The top of the page, or its foot, measured inwards.
class Margin {
 public:
  Margin(Draft& draft, bool is_foot) : draft_(draft), is_foot_(is_foot) {
    for (Passage& passage : draft.passages) {
      const bool is_logo = passage.is(BlockType::kFigure) && share(inner(passage)) < kMargin;
      if (!is_logo && !passage.is(BlockType::kFurniture)) inwards_.push_back(&passage);
    }
    std::ranges::stable_sort(inwards_, {}, [&](const Passage* one) { return outer(*one); });
  }

  void mark() {
    bool is_open = true;  // all that lies further out is furniture
    for (size_t first = 0, end = 0; first < inwards_.size(); first = end) {
      end = end_of_strip(first);
      const std::span strip = std::span(inwards_).subspan(first, end - first);
      const bool is_apart =
          end < inwards_.size() && share(reach_of(strip)) < kMargin &&
          std::ranges::all_of(strip, [](const Passage* one) { return may_be_furniture(*one); });
      if (!is_apart) return mark_outermost(strip, is_open);
      for (Passage* passage : strip) {
        passage->block.looks.margin =
            passage->size <
                    std::max(kLargest * draft_.body_size, kLargestOnAnyPage * draft_.sheet.height())
                ? InMargin::kApart
                : InMargin::kDoubtful;
      }
      is_open = is_open && mark_strip(strip, *inwards_[end]);
    }
  }

 private:
  float depth(float y) const { return is_foot_ ? draft_.sheet.bottom - y : y - draft_.sheet.top; }
  float outer(const Passage& one) const {
    return depth(is_foot_ ? one.place.bottom : one.place.top);
  }
  float inner(const Passage& one) const {
    return depth(is_foot_ ? one.place.top : one.place.bottom);
  }
  float share(float length) const { return length / draft_.sheet.height(); }

  float reach_of(std::span<Passage* const> strip) const {
    float reach = 0;
    for (const Passage* passage : strip) reach = std::max(reach, inner(*passage));
    return reach;
  }

  // A long rule, such as parts a running head from the body.
  bool is_ruled(float from, float to) const {
    const float top = is_foot_ ? draft_.sheet.bottom - to : draft_.sheet.top + from;
    const float slack = 0.3F * draft_.body_size;
    const Area* rule = draft_.rule_between(top - slack, top + to - from, draft_.sheet);
    return rule != nullptr && rule->width() > 0.5F * draft_.sheet.width();
  }

  // A strip ends at a clear gap across the whole page, or at a rule.
  size_t end_of_strip(size_t first) const {
    float reach = inner(*inwards_[first]);
    for (size_t end = first + 1; end < inwards_.size(); ++end) {
      const float start = outer(*inwards_[end]);
      if (start - reach > kApart * draft_.body_size || (start > reach && is_ruled(reach, start))) {
        return end;
      }
      reach = std::max(reach, inner(*inwards_[end]));
    }
    return inwards_.size();
  }

  // False if the body has begun.
  bool mark_strip(std::span<Passage* const> strip, const Passage& next) {
    const float reach = reach_of(strip);
    const bool is_numbered = std::ranges::any_of(strip, [&](const Passage* one) {
      return one->size < kLargest * draft_.body_size && has_number(draft_, *one);
    });
    const bool is_ruled_off = is_ruled(reach, outer(next)) && !next.is(BlockType::kTable);
    const bool is_far = outer(next) - reach > kFarApart * draft_.body_size;
    // A newspaper's: small print and its name, in any size, beside a number or over a rule.
    const auto has_small_print = [&](const Passage* one) {
      return one->size < 1.1F * draft_.body_size;
    };
    const auto has_any_number = [&](const Passage* one) { return has_number(draft_, *one); };
    const bool is_masthead = !is_foot_ && share(reach) < kMasthead && strip.size() > 2 &&
                             draft_.has_prose() && std::ranges::any_of(strip, has_small_print) &&
                             (is_ruled_off || std::ranges::any_of(strip, has_any_number));
    bool is_all_furniture = true;
    for (Passage* passage : strip) {
      const float size = passage->size / draft_.body_size;
      const std::string& text = passage->rows.back().text;
      // Bold print a little smaller than the body may well be a heading.
      const bool is_small = size < (passage->is_bold            ? 0.8F
                                    : passage->rows[0].is_typed ? 0.94F
                                                                : 0.9F);
      const bool is_sentence =
          passage->is_prose() || (ends_sentence(text) && !is_far) || ends_clause(text);
      const bool is_plain = size < 1.1F && (!passage->is_bold || is_small);
      const std::string_view words = text;
      const bool ends_in_number = is_page_number(words.substr(0, words.find(' '))) ||
                                  is_page_number(words.substr(words.rfind(' ') + 1));
      const bool is_footer =
          is_foot_ &&
          (ends_in_number ? size < kLargest && outer(next) - reach > 2 * kApart * draft_.body_size
                          : is_far && is_plain && share(reach) < kMasthead);
      // "12 Results" is a heading, but a running head in capitals is not one.
      const bool is_head = !is_foot_ && ends_in_number && size < 1.1F && !passage->is_bold &&
                           is_in_capitals(text) && words_in(text).count > 2 && !opens_chapter(text);
      const bool stands_out = is_small || is_head || is_footer || (is_plain && is_ruled_off);
      const bool is_furniture =
          is_masthead ||
          (is_typed_rule(text) && strip.size() > 1 && strip[0]->is(BlockType::kFurniture)) ||
          (size < kLargest && is_number(*passage)) ||
          (is_numbered && size < kLargest && (is_small || !passage->is_prose()) &&
           (draft_.has_prose() || is_foot_ || has_number(draft_, *passage))) ||
          (draft_.has_prose() && stands_out && !is_sentence);
      if (is_furniture) passage->block.type = BlockType::kFurniture;
      is_all_furniture = is_all_furniture && is_furniture;
    }
    return is_all_furniture;
  }

  // A page number may lie close to the body, or high above the edge, if nothing is beyond it.
  void mark_outermost(std::span<Passage* const> strip, bool is_open) {
    for (Passage* passage : strip) {
      if (!may_be_furniture(*passage) || passage->is_prose() ||
          share(inner(*passage)) > kNumberMargin || inwards_.size() < 2)
        return;
      passage->block.looks.margin = InMargin::kDoubtful;
      const bool is_alone =
          strip.size() == 1 || outer(*strip[1]) > inner(*passage) - 0.3F * passage->size;
      if (is_open && passage == strip[0] && is_alone && is_number(*passage) &&
          passage->size < kLargest * draft_.body_size) {
        passage->block.type = BlockType::kFurniture;
      }
    }
  }

  Draft& draft_;
  const bool is_foot_;
  std::vector<Passage*> inwards_;
};

// Thumb tabs, and stamps that run up the edge.
void mark_sides(Draft& draft) {
  Area body;
  for (const Passage& passage : draft.passages) {
    if (passage.is_prose() || passage.is(BlockType::kTable)) body.add(passage.place);
  }
  const float gap = 0.4F * draft.body_size;
  const float margin = kSideMargin * draft.sheet.width();
  for (Passage& passage : draft.passages) {
    const Area& place = passage.place;
    if (!may_be_furniture(passage) || passage.is_prose()) continue;
    const bool is_outside = place.right < std::min(body.left - gap, draft.sheet.left + margin) ||
                            place.left > std::max(body.right + gap, draft.sheet.right - margin);
    if (is_outside && passage.rows[0].marker.family == Marker::kNone) {
      passage.block.type = BlockType::kFurniture;
    }
  }
}

}  // namespace

void mark_furniture(Draft& draft) {
  if (draft.page.is_partial ||
      ratio_of(draft.sheet.width(), draft.sheet.height()) > kLongestSheet) {
    return;
  }
  if (draft.has_prose()) mark_sides(draft);
  Margin(draft, false).mark();
  Margin(draft, true).mark();
}

}  // namespace ocrc::sdk::layout
