// A page's ruled lines, and the frames that they form.
#pragma once

#include <span>
#include <vector>

#include "sdk/document/tables/box.h"

namespace ocrc::sdk::tables {

struct Rule {
  float at;  // the y of a level rule, or the x of an upright one
  Interval along;
};

// Rules that all run one way.
class Rules {
 public:
  Rules() = default;
  // Joins the pieces of a rule, and the two lines of a double one.
  Rules(std::vector<Rule> pieces, float em);

  std::span<const Rule> all() const { return rules_; }
  std::span<const Rule> within(Interval at) const;
  // The first one that lies within `at` and runs past all of `along`, or null.
  const Rule* find(Interval at, Interval along) const;

 private:
  std::vector<Rule> rules_;  // by `at`
};

// Rules that touch one another; or one level rule.
struct Frame {
  Box box;
  bool is_grid = false;  // an upright rule divides it
};

// From the top down.
std::vector<Frame> frames_of(const Rules& level, const Rules& upright, float em);

}  // namespace ocrc::sdk::tables
