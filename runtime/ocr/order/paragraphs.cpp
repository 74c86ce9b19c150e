#include "runtime/ocr/order/paragraphs.h"

namespace ocrc::runtime {
namespace {

// In heights of the text beside the cap.
constexpr float kLeastCap = 1.7F;
constexpr float kCapGap = 1.5F;
constexpr float kWidestCap = 1.6F;  // in its own heights
constexpr float kWordGap = 1.5F;    // in line heights, in a loosely justified line
constexpr float kPictureRise =
    4;  // in line heights: the least that a picture reaches above its foot
constexpr float kParagraphGap = 1.35F;  // in line pitches
constexpr size_t kMaxNeighbours = 48;
constexpr size_t kLongParagraph = 4;  // lines

bool wraps(const Item& item) { return item.flow >= Flow::kWraps; }

// The rows before `end` that paragraphs hold together. A rule parts a table's cells.
Span<Item> slab_before(Span<Item> region, size_t end, float pitch, const Marks& marks) {
  size_t first = end;
  float top = kInfinity;
  do {
    const Item& item = region[--first];
    const float above = item.y - item.drop;
    if (wraps(item) && item.drop < kParagraphGap * pitch &&
        !marks.has_rule_across({item.left, item.right}, {above, item.y})) {
      top = std::min(top, above - item.height / 4);
    }
  } while (first > 0 && (region[first - 1].y > top || region[first - 1].row == region[first].row));
  return {&region[first], end - first};
}

// Numbers the items' strips from the left, and gives the last, or zero if there is only one.
// Paragraphs get odd numbers, and all that lies between two of them shares an even one.
uint16_t find_strips(Span<Item> slab) {
  for (Item& item : slab) item.key = item.left;
  sort_by_key(slab);
  uint16_t paragraphs = 0;
  for (size_t first = 0, end = 0; first < slab.size(); first = end) {
    float right = kInfinity;
    bool is_paragraph = false;
    for (; end < slab.size() && (slab[end].left < right || slab[end].mid_line); ++end) {
      const float edge = slab[end].right - overhang_of(slab[end]);
      right = end == first ? edge : std::max(right, edge);
      is_paragraph = is_paragraph || wraps(slab[end]);
    }
    for (size_t i = first; i < end; ++i)
      slab[i].strip = static_cast<uint16_t>(2 * paragraphs + is_paragraph);
    if (is_paragraph) ++paragraphs;
  }
  const uint16_t last = slab[0].strip == slab.back().strip ? 0 : slab.back().strip;
  sort_from_top(slab);
  return last;
}

// The same for a paragraph that is wider over or under what stands beside it.
uint16_t find_strips_of_narrow_part(Span<Item> slab) {
  Interval ys;
  for (const Item& item : slab) {
    if (wraps(item) || item.row == slab[0].row) continue;
    ys.include(item.y - item.height * (item.stands_apart ? kPictureRise : 0.5F));
    ys.include(item.y + item.height / 2);
  }
  size_t first = 0;
  size_t count = 0;
  size_t lines = 0;
  for (Item& item : slab) {
    item.strip = 1;
    first += item.y < ys.low;
    count += ys.holds(item.y);
    lines += ys.holds(item.y) && wraps(item);
  }
  const uint16_t last = lines >= 2 ? find_strips({&slab[first], count}) : 0;
  if (last == 0 || first == 0) return last;
  for (Item& item : slab) {  // the paragraph starts higher, so it comes first
    if (item.strip == 0) item.strip = 2;
  }
  return std::max<uint16_t>(last, 2);
}

// Labels and prices stand beside a paragraph's first or last line, or else level with its lines.
bool is_interrupted(Span<Item> slab) {
  size_t lines = 0;
  size_t continued = 0;
  size_t others = 0;  // rows with something else in them
  size_t level = 0;
  bool interrupted = false;
  bool words_follow_first_line = false;
  for (size_t i = 0; i < slab.size();) {
    const Span<Item> row = row_at(slab, i);
    const bool is_first = i == 0;
    i += row.size();
    const Item* line = nullptr;
    const Item* other = nullptr;
    for (const Item& item : row) {
      (item.strip % 2 == 1 ? line : other) = &item;
      const bool is_second_paragraph = !is_first && item.strip > 2 && wraps(item);
      interrupted = interrupted || item.stands_apart || is_second_paragraph;
    }
    lines += line != nullptr;
    continued += line != nullptr && line->flow == Flow::kContinues;
    if (other == nullptr) continue;
    const bool is_level = line != nullptr && are_level(*line, *other);
    const bool is_last_word = is_level && !other->cues.number &&
                              std::abs(other->left - line->right) < kWordGap * line->height;
    if (is_last_word) continue;
    ++others;
    level += is_level;
    if (is_first) words_follow_first_line = other->strip == 2 && !other->cues.number;
    const bool may_be_label = is_level && line->flow != Flow::kContinues &&
                              (other->left < line->left || other->cues.number);
    interrupted = interrupted || (!is_first && i < slab.size() && !may_be_label);
  }
  // A table's labels may seem to wrap, but most of them do not start in lower case.
  const size_t least_rows = 2 * continued > lines ? lines - lines / 4 : lines / 3;
  const bool is_table = others >= 2 && others >= least_rows && 3 * level >= 2 * others;
  return !is_table && (interrupted || (words_follow_first_line && lines >= kLongParagraph));
}

}  // namespace

void raise_drop_caps(Span<Item> items) {
  for (size_t i = 1; i < items.size(); ++i) {
    Item& cap = items[i];
    if (cap.right - cap.left > kWidestCap * cap.height || cap.stands_apart) continue;
    size_t first = i;
    for (size_t k = i; k-- > 0 && i - k < kMaxNeighbours && cap.y - items[k].y < cap.height / 2;) {
      const Item& line = items[k];
      if (cap.height > kLeastCap * line.height && line.cues.phrase &&
          std::abs(line.left - cap.right) < kCapGap * line.height) {
        first = k;
      }
    }
    if (first == i) continue;
    cap.y = items[first].y;
    cap.height = items[first].height;
    for (size_t k = i; k > first; --k) std::swap(items[k], items[k - 1]);
  }
}

bool cut_around_paragraphs(Span<Item> region, float pitch, const Marks& marks) {
  bool was_cut = false;
  float part = 0;  // falls towards the top
  for (size_t end = region.size(); end > 0;) {
    const Span<Item> slab = slab_before(region, end, pitch, marks);
    end -= slab.size();
    size_t wrapped = 0;
    for (const Item& item : slab) wrapped += wraps(item);
    uint16_t last = 0;
    if (wrapped > 0 && wrapped + 1 < slab.size()) {
      last = find_strips(slab);
      if (last == 0) last = find_strips_of_narrow_part(slab);
    }
    const bool cuts = last != 0 && is_interrupted(slab);
    if (cuts) part -= static_cast<float>(last + 1);
    for (Item& item : slab) {
      // A vertical headline comes before its text, on whichever side it stands.
      const int strip = item.vertical && item.stands_apart ? -1 : item.strip;
      item.key = cuts ? part + static_cast<float>(strip) : part;
    }
    if (cuts) part -= 2;
    was_cut = was_cut || cuts;
  }
  if (was_cut) split_by_key(region);
  return was_cut;
}

}  // namespace ocrc::runtime
