// Fonts that draw nothing, and that tell a reader which character each code stands for.
// There is one for each plane of Unicode, and a character's code is its place in that plane.
#pragma once

#include <bitset>
#include <qpdf/QPDF.hh>
#include <string>

namespace ocrc::sdk {

// Every glyph is this wide. It is one unit of the font's size high, kDescent of that below the
// baseline.
inline constexpr float kGlyphWidth = 0.5F;

// Which runs of 256 code points a text touches.
inline constexpr char32_t kBlockSize = 0x100;
using UsedBlocks = std::bitset<0x110000 / kBlockSize>;

inline char32_t plane_of(char32_t code) { return code >> 16; }
inline std::string font_name(char32_t plane) { return "/Ocrc" + std::to_string(plane); }

// A dictionary of the fonts that these blocks need, by their names.
QPDFObjectHandle make_blank_fonts(QPDF& pdf, const UsedBlocks& used);

}  // namespace ocrc::sdk
