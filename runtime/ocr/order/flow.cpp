#include "runtime/ocr/order/flow.h"

#include <algorithm>
#include <cmath>

namespace ocrc::runtime {
namespace {

// Lengths are in line heights.
constexpr float kMaxPitch = 2.6F;
constexpr float kUsualPitch = 1.2F;
constexpr float kTightPitch = 1.2F;
constexpr float kLoosePitch = 1.45F;
constexpr float kSameLevel = 0.6F;
constexpr float kEvenPitch = 0.25F;
constexpr float kMaxHeightRatio = 1.7F;
constexpr float kAlignment = 0.8F;
constexpr float kMaxIndent = 3;
constexpr float kMinProseWidth = 5;
constexpr float kLongLine = 12;
constexpr float kCharacterWidth = 0.5F;
constexpr float kMaxWordGap = 2.5F;
constexpr float kMaxBridgePitch = 1.8F;
constexpr uint8_t kUsualWord = 5;
// A line that a person broke, rather than a program, is full at this share of its column.
constexpr float kNearlyFull = 0.7F;
// Lines that end within this share of their width look justified.
constexpr float kJustified = 0.05F;
// Bounds the cost. A page with longer rows is a table.
constexpr size_t kMaxNeighbours = 48;

// Whether a line just above or below `row` runs over this gap, as none does in a table.
bool is_bridged(Span<Item> items, Span<Item> row, const Item& left, const Item& right) {
  const size_t before = std::min(static_cast<size_t>(row.begin() - items.begin()), kMaxNeighbours);
  const size_t after = std::min(static_cast<size_t>(items.end() - row.end()), kMaxNeighbours);
  for (const Span<Item> others : {Span(row.begin() - before, before), Span(row.end(), after)}) {
    for (const Item& other : others) {
      if (other.left < left.right && other.right > right.left &&
          std::abs(other.y - right.y) < kMaxBridgePitch * right.height) {
        return true;
      }
    }
  }
  return false;
}

// DET finds a loosely justified line in pieces. Gives each piece the extent and cues of the whole.
void mend_row(Span<Item> items, Span<Item> row, Span<Item> mended) {
  sort_along_row(mended);
  const auto are_one_line = [&](const Item& left, const Item& right) {
    return right.left - left.right < kMaxWordGap * right.height && !left.cues.number &&
           !left.cues.label && !right.cues.number && !left.stands_apart && !right.stands_apart &&
           is_bridged(items, row, left, right);
  };
  for (size_t i = 1; i < mended.size(); ++i) {  // a bullet or a number may be found alone
    const Item& mark = mended[i - 1];
    const float reach = kMaxWordGap * mended[i].height;
    if ((mark.cues.entry || mark.cues.single) && mark.right - mark.left < reach &&
        mended[i].left - mark.right < reach && mended[i].cues.phrase) {
      mended[i].cues.entry = true;
    }
  }
  for (size_t first = 0, end = 1; first < mended.size(); first = end++) {
    while (end < mended.size() && are_one_line(mended[end - 1], mended[end])) ++end;
    if (end - first == 1) continue;
    Item whole = mended[first];
    whole.right = mended[end - 1].right;
    whole.cues.phrase = true;
    for (size_t i = first; i < end; ++i) {
      whole.line = mended[i].line;
      items[whole.line].mid_line = i != first;
      mended[i] = whole;
    }
  }
}

// Of the nearest lines over the item, the one that covers most of it.
const Item* line_above(Span<Item> items, size_t index) {
  const Item& item = items[index];
  const Item* best = nullptr;
  float most = kAlignment * item.height;
  float top = item.y - kMaxPitch * item.height;
  for (size_t back = 1; back <= std::min(index, kMaxNeighbours); ++back) {
    const Item& other = items[index - back];
    if (other.y < top) break;
    const float overlap = std::min(item.right, other.right) - std::max(item.left, other.left);
    if (other.row == item.row || other.stands_apart || overlap <= most) continue;
    if (best == nullptr) top = std::max(top, other.y - kSameLevel * item.height);
    best = &other;
    most = overlap;
  }
  return best;
}

bool is_stacked(const Item& above, const Item& item) {
  const auto [low, high] = std::minmax(above.height, item.height);
  const bool flush_right = std::abs(above.right - item.right) < kAlignment * high;
  return high < kMaxHeightRatio * low &&
         (std::abs(above.left - item.left) < kMaxIndent * high || flush_right);
}

// Whether a line that does not start in lower case goes on from a long line above it.
bool seems_wrapped(const Item& above, const Item& item, float column_end, float height) {
  const float pitch = (item.y - above.y) / height;
  const float width = (above.right - above.left) / height;
  // Wrapped lines end within a word of each other.
  const uint8_t word = item.cues.first_word != 0 ? item.cues.first_word : kUsualWord;
  const bool is_full =
      std::abs(column_end - above.right) < kCharacterWidth * height * static_cast<float>(word + 1);
  if (item.cues.start == TextCues::Start::kCapital) {  // as cells and list items begin
    const bool justified = std::abs(above.right - item.right) < kJustified * width * height;
    const bool in_mid_sentence =
        above.in_sentence && is_full && item.drop < above.drop + kEvenPitch * height;
    return width > kLongLine && (justified || in_mid_sentence ||
                                 pitch < (above.cues.sentence ? kLoosePitch : kTightPitch));
  }
  return is_full && (item.cues.start != TextCues::Start::kAllCapitals || pitch <= kLoosePitch);
}

// By the two lines next to `line`. In mid-paragraph the column may narrow or widen, round a figure.
float end_of_column(const Item& line, float earlier, float later) {
  if (line.flow >= Flow::kWraps && !line.cues.sentence) {
    const float shorter = std::min(earlier, later);
    if (std::abs(shorter - line.right) < kMaxWordGap * line.height) return shorter;
  }
  return std::max(earlier, later);
}

Flow flow_between(const Item& above, const Item& item, float column_end) {
  const float height = std::max(above.height, item.height);
  const float least = std::max(kMinProseWidth * height, kNearlyFull * (column_end - above.left));
  if (above.right - above.left < least || !above.cues.phrase || above.cues.number ||
      above.cues.label || item.cues.number) {
    return Flow::kStacked;
  }
  if (item.cues.entry) return Flow::kFills;
  if (item.cues.start == TextCues::Start::kLowerCase) return Flow::kContinues;
  if (above.cues.has_colon && item.cues.has_colon) return Flow::kStacked;
  return seems_wrapped(above, item, column_end, height) ? Flow::kWraps : Flow::kFills;
}

// Of prose if there is some. Each item's key is its distance from the line above. Reorders them.
Spacing usual_spacing(Span<Item> items) {
  size_t wrapped = 0;
  for (const Item& item : items) wrapped += item.flow >= Flow::kWraps;
  const Flow least = wrapped > 2 ? Flow::kWraps : Flow::kStacked;
  size_t count = 0;
  for (const Item& item : items) {
    if (item.flow >= least) items[count++] = item;
  }
  const float any_height = items[items.size() / 2].height;
  if (count == 0) return {kUsualPitch * any_height, any_height};
  sort_by_key({items.data(), count});
  float height = 0;
  const Span<Item> tighter_half(items.data(), count / 2 + 1);
  for (const Item& item : tighter_half) height += item.height;
  // Not the median: a short page may have as many gaps as lines.
  return {items[count / 3].key, height / static_cast<float>(tighter_half.size())};
}

}  // namespace

Status FlowFinder::find(Span<Item> items, Spacing& spacing) {
  OCRC_TRY(reach_.resize(items.size()));
  OCRC_TRY(mended_.resize(items.size()));
  for (uint32_t i = 0; i < items.size(); ++i) {
    mended_[i] = items[i];
    mended_[i].line = i;
  }
  for (size_t i = 0; i < items.size();) {
    const Span<Item> row = row_at(items, i);
    mend_row(items, row, {&mended_[i], row.size()});
    i += row.size();
  }
  for (size_t i = 0; i < items.size(); ++i) {
    Item& item = mended_[i];
    reach_[i] = item.left;
    const Item* above = line_above(mended_, i);
    if (above == nullptr || !is_stacked(*above, item)) continue;
    reach_[i] = above->right;
    const float earlier = reach_[static_cast<size_t>(above - mended_.data())];
    item.key = item.drop = item.y - above->y;
    item.flow = flow_between(*above, item, end_of_column(*above, earlier, item.right));
    item.in_sentence = !item.cues.sentence && (item.flow == Flow::kContinues ||
                                               (item.flow == Flow::kWraps && above->in_sentence));
    items[item.line].flow = item.flow;
    items[item.line].drop = items[item.line].y - above->y;
  }
  spacing = usual_spacing(mended_);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
