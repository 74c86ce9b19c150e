// As much of Unicode as ordering needs, by ranges rather than by tables of characters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ocrc::runtime {

// Unicode's bidirectional classes, less those that no recogniser gives.
enum class BidiClass : uint8_t {
  kLeftToRight,
  kRightToLeft,  // Hebrew and the like
  kArabic,
  kRightToLeftMark,
  kMark,
  kDigit,
  kArabicDigit,
  kSign,       // + -
  kUnit,       // % $ and the like
  kSeparator,  // , . : /
  kNeutral,
};

// Decodes the character at `at`, and moves past it. Stays inside `text` even if that is malformed.
char32_t next_code_point(std::string_view text, size_t& at);

BidiClass bidi_class(char32_t code);

inline bool is_right_to_left_letter(BidiClass kind) {
  return kind == BidiClass::kRightToLeft || kind == BidiClass::kArabic;
}

// Han, kana, Hangul and their punctuation: the scripts that are also written in columns.
bool is_cjk(char32_t code);

// Of Latin, Greek and Cyrillic.
bool is_lower_case(char32_t code);
inline bool has_case(char32_t letter) { return letter < 0x530; }

}  // namespace ocrc::runtime
