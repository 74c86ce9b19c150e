#include "runtime/ocr/order/flow.h"

#include <algorithm>
#include <cmath>

namespace ocrc::runtime {
namespace {

// Lengths are in line heights.
constexpr float kMaxPitch = 2.6F;
constexpr float kUsualPitch = 1.2F;
constexpr float kTightPitch = 1.3F;
constexpr float kMaxHeightRatio = 1.7F;
constexpr float kAlignment = 0.8F;
constexpr float kMaxIndent = 3;
constexpr float kMinProseWidth = 5;
constexpr float kLongLine = 12;
constexpr float kCharacterWidth = 0.5F;
constexpr float kMaxWordGap = 2.5F;
constexpr float kMaxBridgePitch = 1.8F;
constexpr float kJustified = 0.5F;
constexpr uint8_t kUsualWord = 5;
// A line that a person broke, rather than a program, is full at this share of its column.
constexpr float kNearlyFull = 0.7F;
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
           !left.cues.label && !right.cues.number && is_bridged(items, row, left, right);
  };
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

const Item* line_above(Span<Item> items, size_t index) {
  const Item& item = items[index];
  for (size_t back = 1; back <= std::min(index, kMaxNeighbours); ++back) {
    const Item& other = items[index - back];
    if (item.y - other.y > kMaxPitch * item.height) break;
    const float overlap = std::min(item.right, other.right) - std::max(item.left, other.left);
    if (other.row != item.row && overlap > kAlignment * item.height) return &other;
  }
  return nullptr;
}

bool is_stacked(const Item& above, const Item& item) {
  const auto [low, high] = std::minmax(above.height, item.height);
  const bool flush_right = std::abs(above.right - item.right) < kAlignment * high;
  return high < kMaxHeightRatio * low &&
         (std::abs(above.left - item.left) < kMaxIndent * high || flush_right);
}

// `margin` is where the longest line nearby ends.
Flow flow_between(const Item& above, const Item& item, float margin) {
  const float height = std::max(above.height, item.height);
  const float width = above.right - above.left;
  if (width < kMinProseWidth * height || !above.cues.phrase || above.cues.number ||
      above.cues.label || item.cues.number) {
    return Flow::kStacked;
  }
  if (width < kNearlyFull * (margin - above.left)) return Flow::kStacked;
  if (item.cues.start == TextCues::Start::kLowerCase) return Flow::kContinues;
  if (above.cues.has_colon && item.cues.has_colon) return Flow::kStacked;

  const uint8_t word = item.cues.first_word != 0 ? item.cues.first_word : kUsualWord;
  const bool no_room =
      margin - above.right < kCharacterWidth * height * static_cast<float>(word + 1);
  const bool tight = item.y - above.y < kTightPitch * height;
  const bool justified = std::abs(above.right - item.right) < kJustified * height;
  const bool caseless = item.cues.start == TextCues::Start::kNoCase;
  const bool wraps = no_room ? tight || justified || caseless : tight && width > kLongLine * height;
  return wraps ? Flow::kWraps : Flow::kFills;
}

}  // namespace

Status FlowFinder::find(Span<Item> items, float& pitch) {
  OCRC_TRY(reach_.resize(items.size()));
  OCRC_TRY(mended_.resize(items.size()));
  for (uint32_t i = 0; i < items.size(); ++i) {
    items[i].flow = Flow::kNone;
    mended_[i] = items[i];
    mended_[i].line = i;
  }
  for (size_t i = 0; i < items.size();) {
    const Span<Item> row = row_at(items, i);
    mend_row(items, row, {&mended_[i], row.size()});
    i += row.size();
  }
  prose_pitches_.clear();
  other_pitches_.clear();
  for (size_t i = 0; i < items.size(); ++i) {
    const Item& item = mended_[i];
    reach_[i] = item.right;
    const Item* above = line_above(mended_, i);
    if (above == nullptr || !is_stacked(*above, item)) continue;
    reach_[i] = above->right;
    const float earlier = reach_[static_cast<size_t>(above - mended_.data())];
    const Flow flow = flow_between(*above, item, std::max({earlier, above->right, item.right}));
    items[item.line].flow = flow;
    OCRC_TRY((flow >= Flow::kWraps ? prose_pitches_ : other_pitches_).push(item.y - above->y));
  }
  const Span<float> pitches = prose_pitches_.size() > 2 ? prose_pitches_ : other_pitches_;
  if (pitches.empty()) {
    pitch = kUsualPitch * items[items.size() / 2].height;
  } else {
    // Less than the median, since a short page may have as many gaps as lines.
    float* usual = pitches.begin() + pitches.size() / 3;
    std::nth_element(pitches.begin(), usual, pitches.end());
    pitch = *usual;
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
