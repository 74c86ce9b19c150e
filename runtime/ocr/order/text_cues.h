// What a line's text says about its part in the layout.
#pragma once

#include <cstdint>
#include <string_view>

namespace ocrc::runtime {

// A line that was not read has the defaults, which rule nothing out.
struct TextCues {
  enum class Script : uint8_t { kOther, kCjk, kRightToLeft };
  enum class Start : uint8_t { kNoCase, kLowerCase, kCapital, kAllCapitals };

  // Where it would come in a list: its number or letter if it is an entry, or else its first
  // letters, from kFirstWordRank on. Zero if it has neither.
  static constexpr uint16_t kFirstWordRank = 1000;
  uint16_t rank = 0;
  bool entry = false;  // starts with a bullet, or as "3." and "(b)" do
  Script script = Script::kOther;
  Start start = Start::kNoCase;
  uint8_t first_word = 0;  // in characters; 0 if unknown
  bool phrase = true;      // several words, as in a line of prose
  bool has_digit = false;
  bool number = false;  // more digits than letters, as in a price or a date
  bool has_colon = false;
  bool label = false;     // ends in a colon
  bool sentence = false;  // ends in a full stop
  bool single = false;    // one character
};

TextCues cues_of(std::string_view text);

}  // namespace ocrc::runtime
