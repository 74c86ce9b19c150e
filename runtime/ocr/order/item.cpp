#include "runtime/ocr/order/item.h"

#include <algorithm>
#include <tuple>

namespace ocrc::runtime {
namespace {

// Two lines share a row when their centres are within this fraction of the lower height.
constexpr float kRowTolerance = 0.5F;
constexpr float kLevelTolerance = 0.22F;
constexpr float kOverhang = 0.4F;

bool precedes(const Item& a, const Item& b) {
  return std::tie(a.key, a.y, a.line) < std::tie(b.key, b.y, b.line);
}

}  // namespace

Quad quad_of(const ocrc_point (&box)[4]) {
  Quad quad;
  for (int i = 0; i < 4; ++i) quad.corners[i] = {box[i].x, box[i].y};
  return quad;
}

bool are_level(const Item& a, const Item& b) {
  return std::abs(a.y - b.y) < kLevelTolerance * std::min(a.height, b.height);
}

bool are_apart(const Item& a, const Item& b) { return a.left > b.right || b.left > a.right; }

float overhang_of(const Item& item) {
  return kOverhang * std::min(item.height, item.right - item.left);
}

// Shell's sort: a tenth of std::sort's code, and quick on items that are nearly in order.
void sort_by_key(Span<Item> items) {
  size_t step = 1;
  while (step < items.size() / 9) step = 3 * step + 1;
  for (; step > 0; step /= 3) {
    for (size_t i = step; i < items.size(); ++i) {
      const Item item = items[i];
      size_t at = i;
      for (; at >= step && precedes(item, items[at - step]); at -= step)
        items[at] = items[at - step];
      items[at] = item;
    }
  }
}

void sort_from_top(Span<Item> items) {
  for (Item& item : items) item.key = item.y;
  sort_by_key(items);
}

void sort_along_row(Span<Item> row) {
  for (Item& item : row) item.key = item.left + item.right;
  sort_by_key(row);
}

void number_rows(Span<Item> items) {
  uint32_t row = 0;
  float count = 0;
  float y = 0;  // the row's means so far
  float height = 0;
  for (Item& item : items) {
    if (count > 0 && item.y - y >= kRowTolerance * std::min(height, item.height)) {
      ++row;
      count = 0;
    }
    ++count;
    y += (item.y - y) / count;
    height += (item.height - height) / count;
    item.row = row;
  }
}

Span<Item> row_at(Span<Item> items, size_t first) {
  size_t end = first + 1;
  while (end < items.size() && items[end].row == items[first].row) ++end;
  return {&items[first], end - first};
}

void split_by_key(Span<Item> items) {
  sort_by_key(items);
  for (size_t i = 0; i < items.size(); ++i) {
    items[i].opens_region = i == 0 || items[i].key != items[i - 1].key;
  }
}

Span<Item> region_at(Span<Item> items, size_t first) {
  size_t end = first + 1;
  while (end < items.size() && !items[end].opens_region) ++end;
  return {&items[first], end - first};
}

}  // namespace ocrc::runtime
