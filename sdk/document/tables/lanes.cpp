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

// Some tables rule only their numbers, or only some of them. The rest then stands beside the lane,
// band for band. `side` is -1 for the left, and 1 for the right.
void take_in_rest(Lane& lane, float side, FlatPage& flat) {
  const auto outwards = [&](const Strip& strip) {
    return side * (strip.x.middle() - lane.box.x.middle()) - lane.box.x.size() / 2;
  };
  const auto is_value = [&](const Strip& strip) {
    const std::string& text = flat.page.lines[strip.line].text;
    return cues_of(text).is_value() && !is_year(text);
  };
  const std::span strips = flat.strips_within(lane.box.y);
  Interval rest;
  int bands = 0;
  int continued = 0;
  for (auto first = strips.begin(), end = first; first != strips.end(); first = end) {
    const Strip* inner = nullptr;
    const Strip* outer = nullptr;
    Interval beside;
    for (; end != strips.end() && end->y.middle() <= first->y.middle() + flat.em / 3; ++end) {
      if (outwards(*end) <= 0) {
        if (inner == nullptr || outwards(*end) > outwards(*inner)) inner = &*end;
      } else if (!end->is_prose && !end->is_taken) {
        if (outer == nullptr || outwards(*end) < outwards(*outer)) outer = &*end;
        beside.add(end->x);
      }
    }
    if (inner == nullptr || !lane.box.x.holds(inner->x.middle())) continue;
    ++bands;
    if (outer == nullptr || !is_value(side < 0 ? *inner : *outer)) continue;
    Interval between{outer->x.middle(), outer->x.middle()};
    between.add(side < 0 ? lane.box.x.begin - flat.em / 2 : lane.box.x.end + flat.em / 2);
    if (flat.upright.find(between, outer->y) != nullptr) continue;
    ++continued;
    rest.add(beside);
  }
  if (continued >= 2 && 5 * continued >= 3 * bands) lane.box.x.add(rest);
}

// Where lines of prose begin, from the left.
std::vector<float> prose_margins(const FlatPage& flat) {
  std::vector<float> margins;
  for (const Strip& strip : flat.strips) {
    if (strip.is_prose) margins.push_back(strip.x.begin);
  }
  std::ranges::sort(margins);
  return margins;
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
    std::span<const Phrase> last;
    int bands;
  };
  std::vector<Group> groups;
  const auto add = [&](std::span<const Phrase> phrases) {
    if (std::ranges::all_of(phrases.subspan(1), &Phrase::is_close)) return;
    auto group = groups.rbegin();
    const auto is_near = [&] {
      return group != groups.rend() &&
             phrases[0].y.begin - group->box.y.end < kWidestRowGap * flat.em;
    };
    while (is_near() && !share_gap(group->last, phrases)) ++group;
    Group& own = is_near() ? *group : groups.emplace_back();
    for (const Phrase& phrase : phrases) own.box.add(phrase);
    own.last = phrases;
    ++own.bands;
  };
  const std::vector<float> margins = prose_margins(flat);
  const auto is_gutter = [&](const Phrase& left, const Phrase& right) {
    const auto block_of = [&](const Phrase& phrase) {
      return flat.page.lines[setting.tokens_of(phrase)[0].part.line].block;
    };
    const auto margin = std::ranges::lower_bound(margins, left.x.end);
    return margin != margins.end() && *margin < right.x.begin + flat.em &&
           block_of(left) != block_of(right);
  };
  for (const Band& band : setting.bands) {
    for (auto first = band.phrases.begin(), end = first; first != band.phrases.end(); first = end) {
      end = std::adjacent_find(first, band.phrases.end(), is_gutter);
      if (end != band.phrases.end()) ++end;
      add({first, end});
    }
  }
  std::vector<Lane> lanes;
  std::ranges::stable_sort(groups, std::greater(), &Group::bands);
  for (const Group& group : groups) {
    if (group.bands > 1) lanes.push_back({group.box});
  }
  return lanes;
}

std::vector<const Strip*> strips_in(Lane& lane, FlatPage& flat) {
  if (!lane.frames.empty()) take_in_rest(lane, -1, flat);
  if (!lane.frames.empty() && !has_grid(lane)) take_in_rest(lane, 1, flat);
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
