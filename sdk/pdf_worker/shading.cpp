#include "sdk/pdf_worker/shading.h"

#include <span>

namespace ocrc::sdk {
namespace {

constexpr float kTouching = 0.4F;  // points
// Word processors shade a cell, and then each of its lines again.
constexpr size_t kShadesBack = 32;

// One end of a shade's side.
struct End {
  uint32_t colour;
  float at;     // across the side
  float along;  // it
  int side;     // 0 if the shade lies before `at`, and 1 if after
  int step;     // 1 where the side begins, and -1 where it ends
};

bool is_on_own_colour(std::span<const Shade> shades, size_t index) {
  for (size_t i = index; i-- > index - std::min(index, kShadesBack);) {
    const Area ground = shades[i].area.grown(kTouching);
    const Area& area = shades[index].area;
    if (ground.holds({area.left, area.top}) && ground.holds({area.right, area.bottom}))
      return shades[i].colour == shades[index].colour;
  }
  return false;
}

// Calls `add` for each stretch that has a colour on just one side.
void find_edges(std::vector<End>& ends, const auto& add) {
  std::ranges::sort(ends, {}, [](const End& end) { return std::pair(end.colour, end.at); });
  for (auto first = ends.begin(); first != ends.end();) {
    const End head = *first;
    const auto last = std::find_if(first, ends.end(), [&](const End& end) {
      return end.colour != head.colour || end.at > head.at + kTouching;
    });
    std::ranges::sort(first, last, {},
                      [](const End& end) { return std::pair(end.along, -end.step); });
    int depths[2] = {};
    for (float from = 0; first != last; ++first) {
      const bool showed = (depths[0] > 0) != (depths[1] > 0);
      depths[first->side] += first->step;
      if (showed == ((depths[0] > 0) != (depths[1] > 0))) continue;
      if (showed) add(head.at, from, first->along);
      from = first->along;
    }
  }
}

}  // namespace

std::vector<Area> edges_of(const std::vector<Shade>& shades) {
  std::vector<End> level;
  std::vector<End> upright;
  for (size_t i = 0; i < shades.size(); ++i) {
    if (is_on_own_colour(shades, i)) continue;
    const auto& [area, colour] = shades[i];
    for (const int side : {0, 1}) {
      const float x = side == 0 ? area.right : area.left;
      const float y = side == 0 ? area.bottom : area.top;
      level.push_back({colour, y, area.left - kTouching, side, 1});
      level.push_back({colour, y, area.right + kTouching, side, -1});
      upright.push_back({colour, x, area.top - kTouching, side, 1});
      upright.push_back({colour, x, area.bottom + kTouching, side, -1});
    }
  }
  std::vector<Area> edges;
  find_edges(level, [&](float y, float from, float to) { edges.push_back({from, y, to, y}); });
  find_edges(upright, [&](float x, float from, float to) { edges.push_back({x, from, x, to}); });
  return edges;
}

}  // namespace ocrc::sdk
