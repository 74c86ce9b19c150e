// Formatting onto the end of a string.
#pragma once

#include <charconv>
#include <cmath>
#include <format>
#include <iterator>
#include <string>

namespace ocrc::sdk {

template <typename... Args>
void append(std::string& text, std::format_string<Args...> format, Args&&... args) {
  std::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
}

// As "{:.Nf}", without the cost of parsing a format.
inline void append_fixed(std::string& text, float value, int decimals) {
  char digits[64];
  text.append(
      digits,
      std::to_chars(digits, std::end(digits), value, std::chars_format::fixed, decimals).ptr);
}

// With one decimal, faster still.
inline void append_tenths(std::string& text, float value) {
  const long tenths = std::lrint(10.0 * std::abs(value));
  char digits[24] = {'-'};
  char* end =
      std::to_chars(digits + (value < 0 && tenths != 0 ? 1 : 0), digits + 21, tenths / 10).ptr;
  *end++ = '.';
  *end++ = static_cast<char>('0' + tenths % 10);
  text.append(digits, end - digits);
}

// Each after a `separator`. Several times faster than a format, for rows that are mostly numbers.
inline void append_integers(std::string& text, char separator, std::initializer_list<int> values) {
  for (const int value : values) {
    char digits[16] = {separator};
    text.append(digits, std::to_chars(digits + 1, std::end(digits), value).ptr - digits);
  }
}

}  // namespace ocrc::sdk
