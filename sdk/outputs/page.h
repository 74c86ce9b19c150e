// A page that has been read, as the writers take it.
#pragma once

#include <ocrc.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sdk/inputs/picture.h"
#include "sdk/outputs/geometry.h"
#include "sdk/outputs/stored_picture.h"

namespace ocrc::sdk {

// The fields mean what they do in ocrc.h.
struct TextSpan {
  std::string text;
  float score = 0;
  Quad box;
};

struct Word : TextSpan {
  std::vector<TextSpan> characters;
};

enum class Origin : uint8_t {
  kPixels,  // recognised
  kFile,    // the PDF's own text
};

struct Line : TextSpan {
  bool vertical = false;
  uint32_t block = 0;
  uint32_t row = 0;
  std::vector<Word> words;
  uint32_t region = 0;
  std::vector<ocrc_point> outline;  // empty unless it is curved
  Origin origin = Origin::kPixels;
  // Of a PDF's own visible text, for most of the line; else zero.
  float font_size = 0;       // in points
  uint16_t font_weight = 0;  // 400, or 700 for bold
  bool has_fixed_width = false;
};

// A line in a script that the plan cannot read.
struct UnreadLine {
  std::string script;
  std::string language;
  Quad box;
  uint32_t region = 0;

  // Such as Cyrl, or Latn-vi.
  std::string tag() const { return language.empty() ? script : script + '-' + language; }
};

struct Page {
  std::string file;
  size_t file_number = 0;  // tells apart different files of one name
  bool from_pdf = false;
  int number = 1;      // within its file
  int page_count = 1;  // of its file
  bool alone = false;  // a searchable PDF is to hold only this page of it
  uint32_t width = 0;
  uint32_t height = 0;
  std::optional<Resolution> dpi;
  ocrc_result* result = nullptr;  // null if the lines are not just the runtime's
  uint32_t crop = 0;              // counts from 1, in a result of several single lines
  uint32_t turn = 0;
  std::vector<Line> lines;
  std::vector<UnreadLine> unread;
  std::vector<ocrc_mark> marks;        // rules and pictures, seen in the pixels or drawn by a PDF
  bool replaces_hidden_text = false;   // the lines take the place of an earlier reading in the PDF
  std::vector<TextSpan> typed_words;   // with that: the PDF's own words that are visible, and stay
  bool is_partial = false;             // only regions of it were read
  bool short_of_memory = false;        // as in ocrc_statistics
  const ocrc_image* pixels = nullptr;  // those that were read, if any were
  // These are slow, and left to the formats that show the picture.
  std::function<std::string()> pdf_content;
  std::function<Picture()> draw;  // all that it shows; empty if `pixels` has that
  std::function<StoredPicture()> picture;
  std::function<std::optional<StoredPicture>()> scan;  // may be empty: what store_scan() gives
};

// Only which page of which file it is. Valid as long as the file.
Page source_of(const PictureFile& file, int index);
// All but what was read. Valid as long as the arguments; `index` counts from 0.
Page page_of(const PictureFile& file, int index, const Picture& picture);
Page page_of(const ocrc_image& pixels);

std::vector<Line> lines_of(const ocrc_result* result, uint32_t crop);

std::vector<UnreadLine> unread_of(const ocrc_result* result, uint32_t crop);

std::vector<ocrc_mark> marks_of(const ocrc_result* result);

// Gives the page what was read. The result must outlive it.
void add_result(Page& page, ocrc_result* result, uint32_t crop);

// The whole pixels of the page that hold this span.
inline PixelBounds bounds_of(const TextSpan& span, const Page& page) {
  return bounds_in(TextFrame(0), span.box).in_pixels(page.width, page.height);
}

}  // namespace ocrc::sdk
