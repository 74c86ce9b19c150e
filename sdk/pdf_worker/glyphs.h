// The characters that a page's fonts draw, one by one.
#pragma once

#include <array>
#include <string>

#include "sdk/pdf_worker/contents.h"

namespace ocrc::sdk {

// Places are in the frame in which it is upright, turned by `angle` from the displayed page.
struct Glyph {
  char32_t code;
  std::array<char32_t, 3> marks{};  // combining ones; then zeros
  uint32_t drawn;                   // its text object's index
  uint32_t font;                    // its index
  float angle;
  float begin;
  float end;
  float baseline;
  float size;  // of its font, in points
  // How far its ink reaches above the baseline, in font sizes; NaN if that is not known.
  float ink_top;
  float ink_bottom;
  float ink_middle;    // along the line
  bool is_unmapped;    // the file does not say which character it is
  bool is_guessed;     // nor does it here, but its code is that of a letter in ASCII
  bool is_piece;       // its glyph stands for other characters too
  bool is_unreadable;  // its whole font is broken
  bool is_hidden;
  bool is_bold;

  bool is_space() const { return code == ' '; }
  float middle() const { return (begin + end) / 2; }
};

struct PageFont {
  bool is_bold;
  bool is_type3;
  bool is_ocrc_layer;  // it holds an earlier reading by ocrc
};

struct PageGlyphs {
  std::vector<Glyph> glyphs;  // those that count as shown, roughly in the order of drawing
  std::vector<PageFont> fonts;
};

PageGlyphs glyphs_of(const PageContents& page);

}  // namespace ocrc::sdk
