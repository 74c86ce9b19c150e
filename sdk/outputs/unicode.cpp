#include "sdk/outputs/unicode.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace ocrc::sdk {
namespace {

bool is_plain_ascii(char32_t code) { return code >= ' ' && code <= '~'; }

int cells_of(char32_t character) {
  if (is_plain_ascii(character)) return 1;
  const auto code = static_cast<UChar32>(character);
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

char32_t take_printable(std::string_view& text) {
  size_t size = 0;
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(text.data(), size, text.size(), code);
  text.remove_prefix(size);
  if (is_plain_ascii(code)) return code;
  const int8_t type = u_charType(code);
  if (type == U_LINE_SEPARATOR || type == U_PARAGRAPH_SEPARATOR) return ' ';
  if (type == U_CONTROL_CHAR) return u_isUWhiteSpace(code) ? ' ' : kReplacementCharacter;
  return U_IS_UNICODE_NONCHAR(code) ? kReplacementCharacter : code;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }))
    return std::string(text);
  std::string clean;
  clean.reserve(text.size());
  while (!text.empty()) {
    const char32_t code = take_printable(text);
    char bytes[U8_MAX_LENGTH];
    size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, code);
    clean.append(bytes, size);
  }
  return clean;
}

std::string markup_escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr const char* kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char c : printable(text)) {
    if (const size_t index = kSpecial.find(c); index != std::string_view::npos) {
      escaped += kEntities[index];
    } else {
      escaped += c;
    }
  }
  return escaped;
}

int display_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) width += cells_of(take_printable(text));
  return width;
}

bool starts_right_to_left(std::string_view text) {
  while (!text.empty()) {
    const UCharDirection direction = u_charDirection(static_cast<UChar32>(take_printable(text)));
    if (direction == U_LEFT_TO_RIGHT) return false;
    if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC) return true;
  }
  return false;
}

}  // namespace ocrc::sdk
