#include "sdk/document/tables/lanes.h"

namespace ocrc::sdk::tables {
namespace {

// In heights of text.
constexpr float kSameEdge = 1;
constexpr float kWidestRowGap = 7;  // with wrapped cells between
constexpr float kWidestBlank = 3;

bool has_grid(const Lane& lane) { return std::ranges::any_of(lane.frames, &Frame::is_grid); }

// Whether two bands have a gap in the same place.
bool share_gap(std::span<const Phrase> upper, std::span<const Phrase> lower) {
  for (size_t i = 1, k = 1; i < upper.size() && k < lower.size();) {
    const Interval one{upper[i - 1].x.end, upper[i].x.begin};
    const Interval other{lower[k - 1].x.end, lower[k].x.begin};
    if (one.overlap(other) > -0.2F * upper[i].y.size()) return true;
    ++(one.end < other.end ? i : k);
  }
  return false;
}

// Some tables rule only their numbers: then each band inside has a label to the left of the rules.
void take_in_labels(Lane& lane, FlatPage& flat) {
  const auto largest = std::ranges::max_element(
      lane.frames, {}, [](const Frame& frame) { return frame.box.y.size(); });
  const std::span strips = flat.strips_within(largest->box.y);
  Interval labels;
  int inside = 0;
  int labelled = 0;
  for (auto first = strips.begin(), end = first; first != strips.end(); first = end) {
    const Strip* nearest = nullptr;
    const Strip* own = nullptr;
    for (; end != strips.end() && end->y.middle() <= first->y.middle() + flat.em / 3; ++end) {
      const Strip*& side = end->x.middle() < lane.box.x.begin ? nearest : own;
      const bool is_better =
          side == nullptr || (&side == &own ? end->x.end < own->x.end : end->x.end > side->x.end);
      if (is_better) side = &*end;
    }
    if (nearest != nullptr && (nearest->is_prose || nearest->is_taken)) return;
    inside += own != nullptr || nearest != nullptr;
    if (own == nullptr || nearest == nullptr ||
        !cues_of(flat.page.lines[own->line].text).is_value() ||
        flat.upright.within({nearest->x.middle(), lane.box.x.begin - flat.em / 2}).size() > 0)
      continue;
    ++labelled;
    labels.add(nearest->x);
  }
  if (labelled >= 3 && 3 * labelled >= 2 * inside) lane.box.x.add(labels);
}

}  // namespace

std::vector<Lane> ruled_lanes(const FlatPage& flat) {
  std::vector<Frame> frames = frames_of(flat.level, flat.upright, flat.em);
  std::ranges::stable_sort(frames, {}, [](const Frame& frame) { return frame.box.x.begin; });
  std::vector<Lane> lanes;
  for (const Frame& frame : frames) {
    const float reach = kSameEdge * flat.em;
    auto lane = lanes.rbegin();
    const auto may_match = [&] {
      return lane != lanes.rend() && lane->box.x.begin > frame.box.x.begin - reach;
    };
    while (may_match() && std::abs(lane->box.x.end - frame.box.x.end) > reach) ++lane;
    Lane& own = may_match() ? *lane : lanes.emplace_back();
    own.box.add(frame.box);
    own.frames.push_back(frame);
  }
  std::erase_if(lanes, [](const Lane& lane) { return lane.frames.size() < 2 && !has_grid(lane); });
  for (Lane& lane : lanes)
    std::ranges::sort(lane.frames, {}, [](const Frame& frame) { return frame.box.y.begin; });
  std::ranges::stable_sort(lanes, std::greater(), [](const Lane& lane) {
    return std::pair(has_grid(lane), lane.box.x.size());
  });
  return lanes;
}

std::vector<Lane> open_lanes(const FlatPage& flat) {
  std::vector<const Strip*> strips;
  for (const Strip& strip : flat.strips) {
    if (!strip.is_taken && !strip.is_turned && !strip.is_prose) strips.push_back(&strip);
  }
  const Setting setting(flat, strips);
  struct Group {
    Box box;
    const Band* last;
    int bands;
  };
  std::vector<Group> groups;
  for (const Band& band : setting.bands) {
    if (std::ranges::all_of(std::span(band.phrases).subspan(1), &Phrase::is_close)) continue;
    auto group = groups.rbegin();
    const auto is_near = [&] {
      return group != groups.rend() && band.y.begin - group->box.y.end < kWidestRowGap * flat.em;
    };
    while (is_near() && !share_gap(group->last->phrases, band.phrases)) ++group;
    Group& own = is_near() ? *group : groups.emplace_back();
    own.box.add(band);
    own.last = &band;
    ++own.bands;
  }
  std::vector<Lane> lanes;
  std::ranges::stable_sort(groups, std::greater(), &Group::bands);
  for (const Group& group : groups) {
    if (group.bands > 1) lanes.push_back({group.box});
  }
  return lanes;
}

std::vector<const Strip*> strips_in(Lane& lane, FlatPage& flat) {
  if (has_grid(lane)) take_in_labels(lane, flat);
  const auto is_in = [&](const Strip& strip) {
    return strip.x.overlap(lane.box.x) > std::min(flat.em, strip.x.size() / 2);
  };
  const std::span own = flat.strips_within(lane.box.y);
  const Strip* first = own.data();
  const Strip* end = first + own.size();
  Interval y = lane.box.y;
  const auto goes_on_to = [&](const Strip& strip) {
    if (-strip.y.overlap(y) > kWidestBlank * flat.em) return false;
    if (is_in(strip)) y.add(strip.y);
    return !is_in(strip) || !(strip.is_prose || strip.is_taken);
  };
  while (first != flat.strips.data() && goes_on_to(first[-1])) --first;
  while (end != flat.strips.data() + flat.strips.size() && goes_on_to(*end)) ++end;
  std::vector<const Strip*> strips;
  for (; first != end; ++first) {
    if (!first->is_taken && is_in(*first)) strips.push_back(first);
  }
  return strips;
}

}  // namespace ocrc::sdk::tables
