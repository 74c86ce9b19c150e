#include "runtime/ocr/order/text_cues.h"

#include <algorithm>

#include "runtime/base/vector.h"
#include "runtime/ocr/order/unicode.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kPhraseWords = 3;
constexpr uint32_t kPhraseCjkCharacters = 6;
constexpr size_t kLongWord = 12;
constexpr char32_t kFullWidthColon = 0xFF1A;
constexpr char32_t kIdeographicStop = 0x3002;

struct Counts {
  uint32_t characters = 0;
  uint32_t letters = 0;
  uint32_t digits = 0;
  uint32_t spaces = 0;
  uint32_t colons = 0;
  uint32_t cjk = 0;
  uint32_t right_to_left = 0;
  char32_t last = 0;
};

bool is_colon(char32_t code) { return code == ':' || code == kFullWidthColon; }

bool is_digit(char32_t code) { return code - '0' < 10; }

// From 1 for A or a; else zero.
uint32_t letter_number(char32_t code) { return (code | 0x20) - 'a' < 26 ? code & 0x1F : 0; }

Counts count(std::string_view text) {
  Counts counts;
  for (size_t at = 0; at < text.size(); ++counts.characters) {
    char32_t code = static_cast<uint8_t>(text[at]);
    if (code < 0x80) {
      ++at;
      counts.letters += letter_number(code) != 0;
      counts.digits += is_digit(code);
      counts.spaces += code == ' ';
    } else {
      code = next_code_point(text, at);
      const BidiClass kind = bidi_class(code);
      counts.letters += kind == BidiClass::kLeftToRight || is_right_to_left_letter(kind);
      counts.digits += kind == BidiClass::kDigit || kind == BidiClass::kArabicDigit;
      counts.right_to_left += is_right_to_left_letter(kind);
      counts.cjk += is_cjk(code);
    }
    counts.colons += is_colon(code);
    counts.last = code;
  }
  return counts;
}

TextCues::Start start_of(std::string_view text) {
  size_t at = 0;
  const char32_t code = next_code_point(text, at);
  if (is_lower_case(code)) return TextCues::Start::kLowerCase;
  if (!has_case(code)) return TextCues::Start::kNoCase;
  while (at < text.size()) {
    if (is_lower_case(next_code_point(text, at))) return TextCues::Start::kCapital;
  }
  return TextCues::Start::kAllCapitals;
}

// Dots, squares, arrows, ticks, and the symbol fonts' private codes.
bool is_bullet(char32_t code) {
  return code == 0xB7 || code == 0x2022 || (code >= 0x25A0 && code < 0x27C0) ||
         (code >= 0xF000 && code < 0xF100);
}

void read_opening(std::string_view text, TextCues& cues) {
  constexpr uint32_t kRankedLetters = 3;
  constexpr uint32_t kLetterRank = 900;  // clear of the numbers
  char32_t codes[6] = {};
  size_t at = 0;
  for (char32_t& code : codes) {
    if (at < text.size()) code = next_code_point(text, at);
    if (code > 0xFF00 && code < 0xFF5F) code -= 0xFEE0;  // full width
  }
  const char32_t* next = codes + (codes[0] == '(' || codes[0] == '[');
  const char32_t* const first = next;
  uint32_t rank = 0;
  while (is_digit(*next) && next < first + 3) rank = 10 * rank + *next++ - '0';
  if (next == first && letter_number(*next) != 0) rank = kLetterRank + letter_number(*next++);
  const bool closed = *next == '.' || *next == ')' || *next == ']' || *next == 0x3001;
  if (rank != 0 && closed && !is_digit(next[1])) {
    cues.entry = true;
  } else {
    const bool dashed =
        (codes[0] == '-' || codes[0] == '*' || codes[0] == 0x2013) && codes[1] == ' ';
    cues.entry = dashed || is_bullet(codes[0]);
    rank = 0;
    for (const char32_t code : Span(codes, kRankedLetters)) rank = 27 * rank + letter_number(code);
    rank = letter_number(codes[0]) == 0 ? 0 : rank + TextCues::kFirstWordRank;
  }
  cues.rank = static_cast<uint16_t>(rank);
}

}  // namespace

TextCues cues_of(std::string_view text) {
  TextCues cues;
  if (text.empty()) return cues;
  const Counts counts = count(text);
  cues.phrase = counts.spaces + 1 >= kPhraseWords || counts.cjk >= kPhraseCjkCharacters;
  cues.has_digit = counts.digits > 0;
  cues.number = counts.digits > counts.letters;
  cues.has_colon = counts.colons > 0;
  cues.label = is_colon(counts.last);
  cues.sentence = counts.last == '.' || counts.last == kIdeographicStop;
  cues.single = counts.characters == 1;
  read_opening(text, cues);
  if (2 * counts.right_to_left > counts.letters) {
    cues.script = TextCues::Script::kRightToLeft;
    cues.label = cues.label || text.front() == ':';
  } else if (3 * counts.cjk > counts.letters) {
    cues.script = TextCues::Script::kCjk;
    cues.first_word = 1;
  } else {
    cues.start = start_of(text);
    cues.first_word = static_cast<uint8_t>(std::min({text.find(' '), text.size(), kLongWord}));
  }
  return cues;
}

}  // namespace ocrc::runtime
