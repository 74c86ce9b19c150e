// What the setting of a character depends on.
#pragma once

#include <unicode/uchar.h>

namespace ocrc::sdk {

inline bool is_in_categories(char32_t code, uint32_t mask) {
  return (U_GET_GC_MASK(static_cast<UChar32>(code)) & mask) != 0;
}

inline bool is_letter(char32_t code) { return is_in_categories(code, U_GC_L_MASK); }

// The two joiners go with the letter before them, as marks do.
inline bool is_mark(char32_t code) {
  return code >= 0x300 &&
         (is_in_categories(code, U_GC_MN_MASK | U_GC_ME_MASK) || code == 0x200C || code == 0x200D);
}

inline bool is_right_to_left(char32_t code) {
  if (code < 0x590) return false;
  const UCharDirection direction = u_charDirection(static_cast<UChar32>(code));
  return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
}

// Chinese, Japanese or Korean, and so a font size wide.
inline bool is_wide(char32_t code) {
  if (code < 0x1100) return false;
  const int width = u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH;
}

inline bool is_written_without_spaces(char32_t code) {
  const bool is_hangul = code >= 0xAC00 && code <= 0xD7A3;
  return is_wide(code) && !is_hangul;
}

}  // namespace ocrc::sdk
