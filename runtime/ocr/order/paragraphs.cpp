#include "runtime/ocr/order/paragraphs.h"

namespace ocrc::runtime {
namespace {

// In heights of the text beside the cap.
constexpr float kLeastCap = 1.7F;
constexpr float kCapGap = 1.5F;
constexpr float kWidestCap = 1.6F;  // in its own heights
constexpr size_t kMaxNeighbours = 48;
constexpr size_t kLongParagraph = 4;  // lines

bool wraps(const Item& item) { return item.flow >= Flow::kWraps; }

// The rows before `end` that paragraphs hold together. A rule parts a table's cells.
Span<Item> slab_before(Span<Item> region, size_t end, const Marks& marks) {
  size_t first = end;
  float top = kInfinity;
  do {
    const Item& item = region[--first];
    const float above = item.y - item.drop;
    if (wraps(item) && !marks.has_rule_across({item.left, item.right}, {above, item.y})) {
      top = std::min(top, above - item.height / 4);
    }
  } while (first > 0 && (region[first - 1].y > top || region[first - 1].row == region[first].row));
  return {&region[first], end - first};
}

// Keys the items by their strip, from the left. Paragraphs get odd numbers, and all that lies
// between two of them shares an even one.
void find_strips(Span<Item> slab) {
  for (Item& item : slab) item.key = item.left;
  sort_by_key(slab);
  float paragraphs = 0;
  for (size_t first = 0, end = 0; first < slab.size(); first = end) {
    float right = kInfinity;
    bool is_paragraph = false;
    for (; end < slab.size() && slab[end].left < right; ++end) {
      const float edge = slab[end].right - overhang_of(slab[end]);
      right = end == first ? edge : std::max(right, edge);
      is_paragraph = is_paragraph || wraps(slab[end]);
    }
    for (size_t i = first; i < end; ++i) slab[i].key = 2 * paragraphs + (is_paragraph ? 1.0F : 0);
    if (is_paragraph) ++paragraphs;
  }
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
    ++others;
    level += line != nullptr && are_level(*line, *other);
    if (is_first) words_follow_first_line = other->strip == 2 && !other->cues.number;
    interrupted = interrupted || (!is_first && i < slab.size());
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

bool cut_around_paragraphs(Span<Item> region, const Marks& marks) {
  bool was_cut = false;
  float part = 0;  // falls towards the top
  for (size_t end = region.size(); end > 0;) {
    const Span<Item> slab = slab_before(region, end, marks);
    end -= slab.size();
    size_t wrapped = 0;
    for (const Item& item : slab) wrapped += wraps(item);
    bool cuts = wrapped > 0 && wrapped + 1 < slab.size();
    if (cuts) {
      find_strips(slab);
      const float last = slab.back().key;
      const bool several = slab[0].key != last;
      for (Item& item : slab) {
        item.strip = static_cast<uint16_t>(item.key);
        item.key = item.y;
      }
      sort_by_key(slab);
      cuts = several && is_interrupted(slab);
      if (cuts) part -= last + 1;
    }
    for (Item& item : slab) {
      // A vertical headline comes before its text, on whichever side it stands.
      item.key = !cuts ? part : item.vertical ? part - 1 : part + static_cast<float>(item.strip);
    }
    if (cuts) part -= 2;
    was_cut = was_cut || cuts;
  }
  if (was_cut) split_by_key(region);
  return was_cut;
}

}  // namespace ocrc::runtime
