// What a PDF's page holds besides pixels. Places are in points from the top left corner of the page
// as it is displayed.
#pragma once

#include <ocrc.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace ocrc::sdk {

struct Area {
  static constexpr float kFar = std::numeric_limits<float>::max() / 4;
  float left = kFar, top = kFar, right = -kFar, bottom = -kFar;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  bool is_empty() const { return !(left <= right && top <= bottom); }
  ocrc_point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  bool holds(ocrc_point p) const {
    return p.x >= left && p.x <= right && p.y >= top && p.y <= bottom;
  }
  Area within(const Area& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  bool meets(const Area& other) const { return !within(other).is_empty(); }
  Area grown(float by) const { return {left - by, top - by, right + by, bottom + by}; }
  void add(const Area& other) {
    *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
             std::max(bottom, other.bottom)};
  }
  void add(ocrc_point p) { add({p.x, p.y, p.x, p.y}); }
};

// With the marks that it carries.
struct TypedCharacter {
  uint32_t offset;  // in the page's text
  uint32_t size;
  Area box;  // in its line's frame
};

// Its characters run from left to right as they are seen, with the spaces between words.
struct TypedLine {
  float angle;  // clockwise from rightwards, in radians
  uint32_t first_character;
  uint32_t character_count;
  float font_size;  // of most of its characters
  uint16_t font_weight;
  bool is_hidden;  // an earlier reading, laid over a picture
};

struct TypedPage {
  std::string text;
  std::vector<TypedCharacter> characters;
  std::vector<TypedLine> lines;
  std::vector<Area> rules;  // level and upright lines, and the edges of boxes
  std::vector<Area> pictures;
  std::vector<Area> charts;  // drawn with paths
  std::vector<Area> unread;  // may show text that the lines lack
};

}  // namespace ocrc::sdk
