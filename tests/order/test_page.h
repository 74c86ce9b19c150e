// Pages made of boxes and text alone. Lines are added in the order that they should be read.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "runtime/ocr/reading_order.h"

namespace ocrc::test {

using Cells = std::vector<std::string>;

enum class Script { kLatin, kCapitals, kHebrew, kChinese, kUnread };

struct View {
  runtime::Order order = runtime::Order::kAutomatic;
  float degrees = 0;  // clockwise
  int page_turn = 0;  // as told to the sorter
  bool mirrored = false;
  // How much smaller the page's right edge, or its bottom, looks than the opposite one.
  runtime::Point keystone;
  float curl = 0;  // in line heights: how far the left ends of the lines droop
  bool follows_shape = true;
};

// Lengths are in line heights, and (x, y) is a top left corner. What adds several rows returns the
// y of the row that would follow.
class TestPage {
 public:
  static constexpr float kPitch = 1.25F;

  explicit TestPage(unsigned seed, Script script = Script::kLatin)
      : random_(seed), script_(script) {}

  // Each byte is half a line height wide, unless a width is given.
  void line(float x, float y, const std::string& text, float width = 0, float height = 1);
  void heading(float x, float y, float width);
  float lines(float x, float y, const Cells& texts, float pitch = kPitch);
  // Paragraphs of these many lines, with a blank line between them.
  float prose(float x, float y, float width, const std::vector<int>& paragraphs,
              float pitch = kPitch);
  // Lines from the middle of a justified paragraph.
  float full_lines(float x, float y, float width, int count);
  // An empty cell has no line.
  float table(const std::vector<float>& xs, float y, const std::vector<Cells>& rows,
              float pitch = 1.6F);
  void vertical(float x, float y, int characters);
  void rule(float x, float y, float width, float height);
  void picture(float x, float y, float width, float height);

  // Sorts the lines after shaking their edges and shuffling them. A place's `line` is then the
  // number of the line as it was added.
  std::vector<runtime::Place> read(const View& view = {});
  // Empty if the lines come out as they were added; else their numbers as they came.
  std::string misreading(const View& view = {});

 private:
  struct Line {
    runtime::Quad box;
    std::string text;
  };

  float between(float low, float high);
  std::string words(float width, bool opens_sentence);

  std::mt19937 random_;
  Script script_;
  std::vector<Line> lines_;
  std::vector<std::pair<ocrc_mark_kind, runtime::Quad>> marks_;
};

}  // namespace ocrc::test
