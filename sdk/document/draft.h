// A page while its blocks are being found. build.cpp lists the passes, each of which has a file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sdk/document/tree.h"
#include "sdk/document/wording.h"
#include "sdk/inputs/typed_page.h"

namespace ocrc::sdk::layout {

inline constexpr int kWordsInSentence = 7;
inline constexpr float kIndent = 0.7F;  // the least, in font sizes

// Places are in pixels, on the page once it is turned upright.
struct LineShape {
  Area place;
  int quarters = 0;  // how far it is turned from the rest; 1 for vertical writing
  float size = 0;    // of its font: exact if it is typed, and otherwise estimated
  bool is_typed = false;
  bool is_bold = false;
  bool is_taken = false;  // by a table or a figure
};

// Lines of text that stand side by side.
struct Row {
  std::vector<uint32_t> lines;
  std::string text;
  Area place;
  // The same in a frame where the text runs rightwards and the next row is below, in any script.
  Area box;
  float slope = 0;
  int quarters = 0;
  uint32_t region = 0;
  float size = 0;
  bool is_typed = false;
  bool is_bold = false;
  bool has_gap = false;  // its text has a tab
  Marker marker;
  BlockType type = BlockType::kParagraph;  // or code, or a formula
  // The edges of its column, as the rows round it show them.
  float margin = 0;
  float edge = 0;
  bool is_justified = false;  // it ends where others do
  bool is_wrapped = false;    // its sentence goes on in the next row
};

// What will be a block.
struct Passage {
  Block block;
  std::span<Row> rows;  // none in a table or a figure
  Area place;
  float size = 0;
  bool is_bold = false;

  bool is(BlockType type) const { return block.type == type; }
  bool is_prose() const;  // some of its rows are wrapped
};

struct Draft {
  const Page& page;
  float skew = 0;
  TextFrame frame{0};  // in which the page is upright
  Area sheet;          // the whole page
  std::vector<LineShape> lines;
  std::vector<Area> rules;  // the level ones, from the top down
  float body_size = 0;
  bool is_body_bold = false;
  int wrapped_rows = 0;
  std::vector<Row> rows;
  std::vector<Passage> passages;  // in reading order

  Area place_of(const Quad& box) const;
  Quad box_of(const Area& place) const;
  // A page of a book or a report, and not a form or a receipt.
  bool has_prose() const { return wrapped_rows >= 4; }
  // The first level rule between two heights that runs over some of this place; or null.
  const Area* rule_between(float top, float bottom, const Area& place) const;
};

// Takes its text.
BlockRow block_row_of(Row& row, const Page& page);

// How many times larger the larger is.
inline float ratio_of(float a, float b) { return std::max(a, b) / std::min(a, b); }

// Of their extents from left to right; negative for a gap.
inline float overlap_of(const Area& a, const Area& b) { return a.within(b).width(); }

// Sizes that differ by less than this may be the same.
inline float size_tolerance(bool is_typed) { return is_typed ? 1.06F : 1.15F; }

// rows.cpp
void measure_lines(Draft& draft);
void measure_body(Draft& draft);  // once the tables have taken their lines
void gather_rows(Draft& draft);
// `lower` is the next row down the same column, however far.
bool is_under(const Row& upper, const Row& lower);
float pitch_between(const Row& upper, const Row& lower);

// ink.cpp, in pixels
float stroke_width(const ocrc_image& image, const Quad& box);  // zero if it cannot be told
// How far it starts before the line, if there is one.
std::optional<float> bullet_before(const ocrc_image& image, const Quad& box, float size);

// figures.cpp. The figures have their lines, as rows, and are not yet among the passages.
std::vector<Passage> take_figures(Draft& draft, const std::vector<Table>& tables);
void mark_formulas(Draft& draft);
void gather_labels(Draft& draft);  // once captions are known

// code.cpp
void mark_code(Draft& draft);
std::string code_of(std::span<const Row> rows);

// paragraphs.cpp
void split_into_passages(Draft& draft);

// furniture.cpp
void mark_furniture(Draft& draft);

// roles.cpp
void mark_captions(Draft& draft);
void mark_footnotes(Draft& draft);
void mark_headings_and_items(Draft& draft);

}  // namespace ocrc::sdk::layout
