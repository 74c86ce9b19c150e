// What the words of a line say about its part in a document. All text here is printable().
#pragma once

#include <cstdint>
#include <string_view>

namespace ocrc::sdk::layout {

// Zero for no text.
char32_t first_of(std::string_view text);
char32_t last_of(std::string_view text);

bool is_digit(char32_t code);
bool starts_in_lower_case(std::string_view text);
bool is_in_capitals(std::string_view text);
bool ends_sentence(std::string_view text);
bool ends_clause(std::string_view text);  // in a comma, a semicolon or a hyphen

struct Words {
  int letters = 0;
  int count = 0;   // of three letters or more; two Chinese characters count as one
  int others = 0;  // characters that are neither spaces nor in those words
};
Words words_in(std::string_view text);

// How wide it would be in a usual font, in font sizes.
float ems_of(std::string_view text);
// The same, of what cannot be broken at its start.
float ems_of_first_word(std::string_view text);

// What opens an item of a list, or a numbered heading.
struct Marker {
  enum Family : uint8_t { kNone, kBullet, kDash, kNumber, kLetter, kRoman, kChinese, kSection };
  Family family = kNone;
  uint32_t size = 0;   // in bytes, without the space after it
  uint32_t kind = 0;   // the same for "(a)" and "(b)"
  uint32_t value = 0;  // of a letter, its code; of a section, how many numbers it has
};
Marker marker_of(std::string_view text);

enum class Caption : uint8_t { kNone, kFigure, kTable };
Caption caption_of(std::string_view text);  // "Table 3:", but not "Table 3 shows"
inline bool opens_caption(std::string_view text) { return caption_of(text) != Caption::kNone; }
bool opens_note(std::string_view text);      // "Source:"
bool opens_footnote(std::string_view text);  // a number or a sign, and then words
bool opens_chapter(std::string_view text);   // "Chapter 2"

bool is_page_number(std::string_view text);  // "12", "- 12 -", "xiv" or "Page 3 of 7"
bool is_typed_rule(std::string_view text);   // "________"
bool is_formula_number(std::string_view text);
bool reads_as_formula(std::string_view text);
bool reads_as_code(std::string_view text);

}  // namespace ocrc::sdk::layout
