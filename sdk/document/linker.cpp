#include "sdk/document/linker.h"

#include <charconv>
#include <ranges>

#include "sdk/document/draft.h"

namespace ocrc::sdk {
namespace {

using layout::ratio_of;
using layout::size_tolerance;

constexpr size_t kPagesAhead = 2;  // left and right pages have running heads of their own
constexpr size_t kMostMarginTexts = 64;
constexpr size_t kMostStyles = 64;
constexpr float kSamePlace = 0.015F;  // of the page
constexpr uint8_t kDeepestLevel = 6;

struct Reduced {
  std::string letters;  // ASCII's in lower case; no spaces or signs, which are easily misread
  std::vector<int> numbers;
};

Reduced reduced(std::string_view text) {
  Reduced result;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    if (layout::is_digit(*at)) {
      at = std::from_chars(at, end, result.numbers.emplace_back()).ptr;
    } else if (const char byte = *at++; (byte & 0x80) != 0) {
      result.letters += byte;
    } else if (static_cast<unsigned>((byte | 0x20) - 'a') < 26) {
      result.letters += static_cast<char>(byte | 0x20);
    }
  }
  std::ranges::sort(result.numbers);  // on facing pages, the number changes sides
  return result;
}

// But for a letter in ten, at one place.
bool is_nearly(std::string_view a, std::string_view b) {
  const size_t start = std::ranges::mismatch(a, b).in1 - a.begin();
  const size_t end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  const size_t longer = std::max(a.size(), b.size());
  return 10 * std::min(start + end, std::min(a.size(), b.size())) >= 9 * longer;
}

enum class Likeness : uint8_t { kNone, kSame, kCountsPages };

Likeness likeness_of(std::string_view earlier, std::string_view later, int pages_between) {
  const Reduced a = reduced(earlier);
  const Reduced b = reduced(later);
  if (a.numbers.size() != b.numbers.size() || !is_nearly(a.letters, b.letters)) {
    return Likeness::kNone;
  }
  Likeness likeness = Likeness::kSame;
  for (size_t i = 0; i < a.numbers.size(); ++i) {
    if (a.numbers[i] == b.numbers[i]) continue;
    if (b.numbers[i] - a.numbers[i] != pages_between) return Likeness::kNone;
    likeness = Likeness::kCountsPages;
  }
  return likeness;
}

std::vector<size_t> body_of(const PageTree& tree) {
  constexpr size_t kEnoughRows = 100;
  std::vector<size_t> hashes;
  for (const Block& block : tree.blocks) {
    if (block.looks.margin == InMargin::kApart || block.type == BlockType::kFurniture) continue;
    if (block.type == BlockType::kTable) continue;  // its header repeats in any document
    for (const BlockRow& row : block.rows | std::views::take(kEnoughRows - hashes.size())) {
      const std::string_view label =
          std::string_view(row.text).substr(0, row.text.find_first_of(":\t"));
      hashes.push_back(std::hash<std::string>()(reduced(label).letters));
    }
  }
  std::ranges::sort(hashes);
  return hashes;
}

// Copies of one form repeat their first and last lines as they do all others.
bool are_copies(const std::vector<size_t>& a, const std::vector<size_t>& b) {
  const auto shared =
      std::ranges::count_if(a, [&](size_t row) { return std::ranges::binary_search(b, row); });
  return shared >= 2 && 2 * shared >= std::ssize(a);
}

bool are_same_style(const BlockLooks& a, const BlockLooks& b) {
  const bool is_typed = a.is_typed && b.is_typed;
  if (a.numbering == 0 && b.numbering > 1)
    return false;  // a style with no numbers takes in no section
  if (a.numbering > 1 && b.numbering > 1) return a.numbering == b.numbering;
  if (a.numbering != 0 && b.numbering != 0 && a.numbering != b.numbering) return false;
  return ratio_of(a.size, b.size) < (is_typed ? 1.03F : 1.13F) &&
         (!is_typed || (a.is_bold == b.is_bold &&
                        (a.is_in_capitals == b.is_in_capitals || a.numbering + b.numbering > 1)));
}

bool outranks(const BlockLooks& a, const BlockLooks& b) {
  if (a.numbering != 0 && b.numbering != 0 && a.numbering != b.numbering) {
    return a.numbering < b.numbering;
  }
  if (ratio_of(a.size, b.size) > 1.03F) return a.size > b.size;
  return std::pair(a.is_bold, a.is_in_capitals) > std::pair(b.is_bold, b.is_in_capitals);
}

bool is_running_text(const Block& block) {
  return block.type == BlockType::kParagraph || block.type == BlockType::kItem;
}

template <typename Blocks>
Block* first_that(Blocks&& blocks, bool (*is_wanted)(const Block&)) {
  const auto found = std::ranges::find_if(blocks, is_wanted);
  return found == blocks.end() ? nullptr : &*found;
}

bool is_in_run(const Block& block) { return !is_aside(block); }
bool is_in_text(const Block& block) { return is_in_run(block) && block.type != BlockType::kTable; }

bool says_continued(const Block& block) {
  const std::string letters = reduced(block.text).letters;
  return std::ranges::any_of(
      std::array{"continued", "contd", "suite", "fortsetzung", "续", "続"},
      [&](const char* word) { return letters.find(word) != std::string::npos; });
}

// A caption or a heading of its own makes it another table.
bool is_over_table(const Block& block) {
  if (block.type == BlockType::kTable) return true;
  return block.type != BlockType::kFurniture && block.type != BlockType::kFigure &&
         !(block.rows.size() <= 3 && says_continued(block));
}

bool is_under_table(const Block& block) {
  return block.type == BlockType::kTable ||
         (is_in_run(block) && !(block.rows.size() == 1 && says_continued(block)));
}

}  // namespace

bool is_one_paragraph(const Block& start, const Block& rest) {
  if (!is_running_text(start) || rest.type != BlockType::kParagraph) return false;
  const BlockLooks& a = start.looks;
  const BlockLooks& b = rest.looks;
  const bool is_lower_case = b.opening == Opening::kLowerCase;
  if (ratio_of(a.size, b.size) >
      size_tolerance(a.is_typed && b.is_typed) + (is_lower_case ? 0.1F : 0)) {
    return false;
  }
  switch (a.ending) {
    case Ending::kOpen:
      return b.opening != Opening::kFresh;
    case Ending::kFullStop:
      return b.opening >= Opening::kFlush;
    case Ending::kLoose:
      return is_lower_case;
    case Ending::kClosed:
      break;
  }
  return false;
}

size_t Linker::add(PageTree& tree) {
  open_.push_back(&tree);
  find_repeats(tree);
  if (open_.size() <= kPagesAhead) return 0;
  settle_oldest();
  return 1;
}

size_t Linker::settle_all() {
  const size_t count = open_.size();
  while (!open_.empty()) settle_oldest();
  return count;
}

void Linker::find_repeats(PageTree& tree) {
  const PageEnds& ends = *tree.ends;
  const std::vector<size_t> body = ends.has_prose ? std::vector<size_t>() : body_of(tree);
  for (Block& block : tree.blocks) {
    if (block.looks.margin == InMargin::kNo) continue;
    const bool is_apart = block.looks.margin == InMargin::kApart;
    bool is_furniture = block.type == BlockType::kFurniture;
    for (MarginText& other : margins_) {
      if (other.page == ends.number || std::abs(other.top - block.looks.top) > kSamePlace) continue;
      if (!is_apart && !other.is_apart && !other.is_furniture) continue;
      // A title may say what the running heads after it do.
      if (ratio_of(other.size, block.looks.size) > 1.2F) continue;
      const Likeness likeness = likeness_of(other.text, block.text, ends.number - other.page);
      if (likeness == Likeness::kNone || (are_copies(body, other.body) && !other.is_furniture))
        continue;
      if (likeness == Likeness::kCountsPages && block.type == BlockType::kHeading) continue;
      is_furniture = other.is_furniture = true;
      if (other.block != nullptr) other.block->type = BlockType::kFurniture;
    }
    if (is_furniture) block.type = BlockType::kFurniture;
    margins_.push_back({block.text, block.looks.top, block.looks.size, ends.number, body, &block,
                        is_apart, is_furniture});
    if (margins_.size() > kMostMarginTexts) margins_.pop_front();
  }
}

void Linker::settle_oldest() {
  PageTree& tree = *open_.front();
  learn_heading_styles();
  if (open_.size() > 1 && open_[1]->ends->number == tree.ends->number + 1) link(tree, *open_[1]);
  set_levels(tree);
  for (MarginText& margin : margins_) {
    if (margin.page == tree.ends->number) margin.block = nullptr;
  }
  tree.ends.reset();
  open_.pop_front();
}

// A style keeps the level that it first gets: one more than any that outranks it.
void Linker::learn_heading_styles() {
  const size_t known = styles_.size();
  // Those with numbers go first, since they tell apart styles that look alike.
  for (const bool is_numbered : {true, false}) {
    for (const PageTree* tree : open_) {
      for (const Block& block : tree->blocks) {
        if (block.type == BlockType::kHeading && (block.looks.numbering != 0) == is_numbered &&
            style_of(block) == nullptr && styles_.size() < kMostStyles) {
          styles_.push_back({block.looks, 0});
        }
      }
    }
  }
  const auto fresh = std::span(styles_).subspan(known);
  for (auto next = fresh.begin(); next != fresh.end(); ++next) {
    const auto superiors = [&](const HeadingStyle& style) {
      return std::count_if(next, fresh.end(), [&](const HeadingStyle& other) {
        return outranks(other.looks, style.looks);
      });
    };
    std::iter_swap(next, std::ranges::min_element(next, fresh.end(), {}, superiors));
    int level = std::max<int>(1, next->looks.numbering);
    for (const HeadingStyle& style : styles_) {
      if (outranks(style.looks, next->looks)) level = std::max(level, style.level + 1);
    }
    next->level = static_cast<uint8_t>(std::min<int>(level, kDeepestLevel));
  }
}

// Of several that look alike, the deepest.
const Linker::HeadingStyle* Linker::style_of(const Block& heading) const {
  const HeadingStyle* best = nullptr;
  const auto fit = [&](const HeadingStyle& style) {
    return std::pair(style.looks.numbering == heading.looks.numbering, style.level);
  };
  for (const HeadingStyle& style : styles_) {
    if (are_same_style(style.looks, heading.looks) && (best == nullptr || fit(style) > fit(*best)))
      best = &style;
  }
  return best;
}

void Linker::set_levels(PageTree& tree) {
  bool opens_page = true;
  for (Block& block : tree.blocks) {
    if (block.type == BlockType::kHeading) {
      const HeadingStyle* style = style_of(block);
      block.level = style == nullptr ? kDeepestLevel : style->level;
    }
    if (block.type == BlockType::kItem) {
      block.level = block.continues ? static_cast<uint8_t>(std::max<size_t>(1, list_.size()))
                                    : item_level(block.looks, std::exchange(opens_page, false));
    } else if (is_in_run(block)) {
      list_.clear();
    }
  }
}

// By its indent; and where that says nothing, by the kind of its marker.
uint8_t Linker::item_level(const BlockLooks& looks, bool opens_page) {
  const auto shift = [&] { return (looks.left - list_.back().left) / looks.size; };
  const auto of_kind = [&] {
    return std::ranges::find(list_, looks.marker_kind, &BlockLooks::marker_kind);
  };
  if (!list_.empty() && (opens_page || looks.top < list_.back().top)) {
    // In another column, the margin has moved.
    const bool is_sure =
        std::ranges::count(list_, looks.marker_kind, &BlockLooks::marker_kind) == 1;
    const float moved = is_sure                 ? looks.left - of_kind()->left
                        : std::abs(shift()) > 6 ? looks.left - list_[0].left
                                                : 0;
    for (BlockLooks& level : list_) level.left += moved;
  }
  constexpr float kIndent = 0.8F;
  while (!list_.empty() && shift() < -kIndent) list_.pop_back();
  if (!list_.empty() && shift() < kIndent) {
    const auto same = std::find_if(list_.begin(), list_.end(), [&](const BlockLooks& level) {
      return level.marker_kind == looks.marker_kind &&
             looks.left - level.left < kIndent * looks.size;
    });
    // One bullet is easily read as another.
    const bool are_bullets = looks.marker_kind > 0xFF && list_.back().marker_kind > 0xFF;
    list_.erase(same == list_.end() && are_bullets ? same - 1 : same, list_.end());
  }
  if (list_.size() == kDeepestLevel) list_.pop_back();
  list_.push_back(looks);
  return static_cast<uint8_t>(list_.size());
}

void Linker::link(PageTree& before, PageTree& after) {
  const auto backwards = std::views::reverse(before.blocks);
  Block* last = first_that(backwards, is_under_table);
  Block* first = first_that(after.blocks, is_over_table);
  const auto is_table = [](const Block* block) {
    return block != nullptr && block->type == BlockType::kTable;
  };
  if (is_table(last) && is_table(first)) {
    if (!last->continues) long_table_ = before.ends->last_table;
    const Continuation continuation =
        continuation_of(*long_table_, *after.ends->first_table, after.ends->table_text);
    last->goes_on = first->continues = continuation.continues;
    if (!continuation.continues) return;
    first->grid.repeated_rows = continuation.repeated_rows;
    for (const std::span between :
         {std::span(last + 1, &before.blocks.back() + 1), std::span(after.blocks.data(), first)}) {
      for (Block& block : between)
        block.is_continuation_note = block.type != BlockType::kFootnote && says_continued(block);
    }
    return;
  }
  last = first_that(backwards, is_in_text);
  first = first_that(after.blocks, is_in_text);
  if (last == nullptr || first == nullptr || !is_one_paragraph(*last, *first)) return;
  const bool passes_table =
      last != first_that(backwards, is_in_run) || first != first_that(after.blocks, is_in_run);
  if (passes_table && first->looks.opening != Opening::kLowerCase) return;
  last->goes_on = first->continues = true;
  first->type = last->type;
}

}  // namespace ocrc::sdk
