// Fonts that draw nothing, and that tell a reader which character each code stands for.
// There is one for each plane of Unicode, and a character's code is its place in that plane.
#pragma once

#include <bitset>
#include <map>
#include <qpdf/QPDF.hh>
#include <string>

namespace ocrc::sdk {

// Every glyph is this wide. It is one unit of the font's size high, kDescent of that below the
// baseline.
inline constexpr float kGlyphWidth = 0.5F;

// Which runs of 256 code points a text touches.
inline constexpr char32_t kBlockSize = 0x100;
using UsedBlocks = std::bitset<0x110000 / kBlockSize>;

inline constexpr char32_t kPlanes = 17;
inline char32_t plane_of(char32_t code) { return code >> 16; }

inline constexpr const char* kFontPrefix = "/Ocrc";
inline std::string font_name(const std::string& prefix, char32_t plane) {
  return prefix + std::to_string(plane);
}

// The fonts that these blocks need, by their planes.
std::map<char32_t, QPDFObjectHandle> make_blank_fonts(QPDF& pdf, const UsedBlocks& used);

}  // namespace ocrc::sdk
