#include "sdk/document/tables/rules.h"

#include <numeric>

namespace ocrc::sdk::tables {
namespace {

// In heights of text.
constexpr float kSameRule = 0.3F;
constexpr float kWidestBreak = 0.25F;
constexpr float kShortestRule = 0.8F;
constexpr float kTouching = 0.35F;
constexpr float kNarrowestFrame = 4;

}  // namespace

Rules::Rules(std::vector<Rule> pieces, float em) {
  std::ranges::sort(pieces, {}, &Rule::at);
  for (auto first = pieces.begin(); first != pieces.end();) {
    const float limit = first->at + kSameRule * em;
    const auto end = std::find_if(first, pieces.end(), [&](Rule rule) { return rule.at > limit; });
    std::ranges::sort(first, end, {}, [](const Rule& rule) { return rule.along.begin; });
    while (first != end) {
      Rule rule = *first;
      float longest = rule.along.size();
      while (++first != end && first->along.begin <= rule.along.end + kWidestBreak * em) {
        if (first->along.size() > longest) rule.at = first->at;
        longest = std::max(longest, first->along.size());
        rule.along.add(first->along);
      }
      if (rule.along.size() >= kShortestRule * em) rules_.push_back(rule);
    }
  }
  std::ranges::sort(rules_, {}, &Rule::at);
}

std::span<const Rule> Rules::within(Interval at) const {
  const auto first = std::ranges::lower_bound(rules_, at.begin, {}, &Rule::at);
  return {first, std::ranges::upper_bound(first, rules_.end(), at.end, {}, &Rule::at)};
}

const Rule* Rules::find(Interval at, Interval along) const {
  for (const Rule& rule : within(at)) {
    if (rule.along.holds(along)) return &rule;
  }
  return nullptr;
}

std::vector<Frame> frames_of(const Rules& level, const Rules& upright, float em) {
  const std::span levels = level.all();
  const std::span uprights = upright.all();
  // The upright rules are numbered after the level ones, so a frame's leader is its top rule.
  std::vector<size_t> leaders(levels.size() + uprights.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](size_t rule) {
    while (leaders[rule] != rule) rule = leaders[rule] = leaders[leaders[rule]];
    return rule;
  };
  for (size_t i = 0; i < levels.size(); ++i) {
    for (const Rule& rule : upright.within(levels[i].along.grown(kTouching * em))) {
      if (!rule.along.grown(kTouching * em).holds(levels[i].at)) continue;
      const size_t one = leader_of(i);
      const size_t other = leader_of(levels.size() + (&rule - uprights.data()));
      leaders[std::max(one, other)] = std::min(one, other);
    }
  }
  std::vector<Frame> frames(leaders.size());
  for (size_t i = 0; i < levels.size(); ++i)
    frames[leader_of(i)].box.add({levels[i].along, {levels[i].at, levels[i].at}});
  for (size_t i = 0; i < uprights.size(); ++i) {
    Frame& frame = frames[leader_of(levels.size() + i)];
    frame.is_grid = frame.is_grid || frame.box.x.grown(-em).holds(uprights[i].at);
    frame.box.y.add(uprights[i].along);
  }
  std::erase_if(frames,
                [&](const Frame& frame) { return frame.box.x.size() < kNarrowestFrame * em; });
  std::ranges::sort(frames, {}, [](const Frame& frame) { return frame.box.y.begin; });
  return frames;
}

}  // namespace ocrc::sdk::tables
