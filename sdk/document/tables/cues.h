// What a piece of text says about its part in a table.
#pragma once

#include <cstdint>
#include <string_view>

namespace ocrc::sdk::tables {

struct Cues {
  enum Kind : uint8_t {
    kWords,
    kNumber,  // perhaps with a unit; also a date or a range
    kSign,    // neither letters nor digits, such as a dash
  };
  Kind kind = kWords;
  bool starts_small = false;  // with a lower-case letter
  bool starts_bracket = false;
  bool starts_bullet = false;
  bool ends_open = false;  // with a comma, a hyphen or the like
  bool ends_colon = false;
  bool is_unspaced = false;  // Chinese or Japanese, which may wrap anywhere

  bool is_number() const { return kind == kNumber; }
  bool is_value() const { return kind != kWords; }
};

Cues cues_of(std::string_view text);

// Such as a dash, a cross or "n/a".
bool stands_for_value(std::string_view text);
bool is_bullet(std::string_view word);
bool is_currency_sign(std::string_view word);
bool is_year(std::string_view text);
// "35" and "190" may be one number.
bool may_group_digits(std::string_view left, std::string_view right);
// Such as "3.", "(a)", "[12]" or "2.1.4".
bool is_list_marker(std::string_view text);
// Such as "-----": a rule that was typed.
bool is_typed_rule(std::string_view text);
// The bytes of the dot of a leader that `text` starts with, or 0; and the dots that they show.
struct Dots {
  uint32_t bytes = 0;
  uint32_t count = 0;
};
Dots leading_dots(std::string_view text);

}  // namespace ocrc::sdk::tables
