#include "runtime/ocr/order/marks.h"

namespace ocrc::runtime {
namespace {

// These bound the cost. A page with more is a drawing or a gallery.
constexpr size_t kMostPictures = 64;
constexpr size_t kMostUprights = 512;
constexpr size_t kMostRulesTried = 64;

constexpr float kRuleJoin = 3;  // pixels
constexpr float kMostOfRule = 0.7F;
// In line heights.
constexpr float kLeastPicture = 3;
constexpr float kProseLine = 10;
constexpr int kProseLines = 3;
// A picture under more than this share of the text is the page's background.
constexpr float kMostText = 0.7F;

float overlap(Interval a, Interval b) { return std::min(a.high, b.high) - std::max(a.low, b.low); }

}  // namespace

// A table may draw each cell's edge alone.
void Marks::join_rules() {
  sort_from_top(rules_);
  number_rows(rules_);
  size_t count = 0;
  for (size_t i = 0; i < rules_.size();) {
    const Span<Item> row = row_at(rules_, i);
    i += row.size();
    sort_along_row(row);
    const size_t first = count;
    for (const Item& rule : row) {
      if (count > first && rule.left < rules_[count - 1].right + kRuleJoin) {
        rules_[count - 1].right = std::max(rules_[count - 1].right, rule.right);
      } else {
        rules_[count++] = rule;
      }
    }
  }
  rules_.truncate(count);
  sort_from_top(rules_);
}

Status Marks::place(Span<const ocrc_mark> marks, const PageShape& shape, const Frame& frame) {
  rules_.clear();
  uprights_.clear();
  pictures_.clear();
  for (const ocrc_mark& mark : marks) {
    Picture area{};
    for (const ocrc_point corner : mark.box) {
      const Point point = shape.flatten({corner.x, corner.y}, frame);
      area.xs.include(point.x);
      area.ys.include(point.y);
    }
    if (mark.kind == OCRC_MARK_PICTURE && pictures_.size() < kMostPictures) {
      OCRC_TRY(pictures_.push(area));
    }
    if (mark.kind != OCRC_MARK_RULE) continue;
    const bool upright = area.ys.size() > area.xs.size();
    if (upright) std::swap(area.xs, area.ys);
    Item rule{};
    rule.left = area.xs.low;
    rule.right = area.xs.high;
    rule.y = area.ys.middle();
    rule.height = kRuleJoin;
    OCRC_TRY((upright ? uprights_ : rules_).push(rule));
  }
  if (uprights_.size() > kMostUprights) uprights_.clear();
  join_rules();
  return OCRC_OK;
}

void Marks::judge(Picture& picture, Span<Item> zone) {
  int prose_on = 0;
  int prose_beside = 0;
  float text = 0;
  float text_on = 0;
  for (const Item& item : zone) {
    const float width = item.right - item.left;
    text += width;
    if (!picture.ys.holds(item.y)) continue;
    if (overlap(picture.xs, {item.left, item.right}) > std::min(item.height, width / 2)) {
      text_on += width;
      prose_on += item.cues.phrase && !item.cues.number && width > kProseLine * item.height;
    } else {
      prose_beside += item.cues.phrase;
    }
  }
  picture.is_backdrop = prose_on >= kProseLines || text_on > kMostText * text;
  picture.has_text_beside = prose_beside >= kProseLines;
}

Status Marks::gather_labels(Span<Item>& zone) {
  labels_.clear();
  uint8_t number = 0;
  for (Picture& picture : pictures_) {
    ++number;
    judge(picture, zone);
    if (picture.is_backdrop) continue;
    picture.first_label = static_cast<uint32_t>(labels_.size());
    const float least_side = std::min(picture.xs.size(), picture.ys.size());
    size_t count = 0;
    for (const Item& item : zone) {
      const float inside = overlap(picture.xs, {item.left, item.right});
      const bool is_label = item.picture == 0 && picture.ys.holds(item.y) &&
                            inside > std::max(item.right - item.left - item.height, 0.0F) &&
                            least_side > kLeastPicture * std::min(item.height, inside);
      if (is_label) {
        OCRC_TRY(labels_.push(item));
      } else {
        zone[count++] = item;
      }
    }
    picture.end_label = static_cast<uint32_t>(labels_.size());
    if (count == zone.size()) continue;
    // At the picture's foot, so that it follows the text beside it and precedes its caption.
    Item& stand_in = zone[count++] = labels_.back();
    stand_in.left = picture.xs.low;
    stand_in.right = picture.xs.high;
    stand_in.height = std::min(stand_in.height, least_side / kLeastPicture);
    stand_in.y = picture.ys.high - stand_in.height / 2;
    stand_in.cues = cues_of("?");
    stand_in.picture = number;
    stand_in.stands_apart = true;
    zone = {zone.data(), count};
    sort_from_top(zone);
  }
  return OCRC_OK;
}

Span<Item> Marks::labels_of(const Item& item) const {
  const Picture& picture = pictures_[item.picture - 1];
  return {&labels_[picture.first_label], picture.end_label - picture.first_label};
}

bool Marks::has_rule_across(Interval xs, Interval ys) const {
  const Item* rule = std::partition_point(rules_.begin(), rules_.end(),
                                          [&](const Item& other) { return other.y < ys.low; });
  for (size_t i = 0; i < kMostRulesTried && rule != rules_.end() && rule->y < ys.high;
       ++i, ++rule) {
    if (rule->left < xs.low && rule->right > xs.high) return true;
  }
  return false;
}

bool Marks::has_rule_down(Interval xs, Interval ys) const {
  float covered = 0;
  for (const Item& rule : uprights_) {
    if (xs.holds(rule.y)) covered += std::max(overlap(ys, {rule.left, rule.right}), 0.0F);
  }
  return covered > kMostOfRule * ys.size();
}

bool Marks::has_inset(Interval xs, Interval ys, float x) const {
  for (const Picture& picture : pictures_) {
    if (!picture.is_backdrop && overlap(picture.xs, xs) > 0 && overlap(picture.ys, ys) > 0 &&
        (picture.has_text_beside || !picture.xs.holds(x))) {
      return true;
    }
  }
  return false;
}

}  // namespace ocrc::runtime
