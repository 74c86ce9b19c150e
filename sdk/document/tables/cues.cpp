#include "sdk/document/tables/cues.h"

#include <algorithm>

#include "sdk/document/wording.h"
#include "sdk/outputs/scripts.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk::tables {
namespace {

constexpr size_t kLongestNumber = 40;  // in bytes

using layout::is_digit;

bool is_among(char32_t code, std::u32string_view codes) { return codes.find(code) != codes.npos; }

char32_t take(std::string_view& text) {
  const auto byte = static_cast<uint8_t>(text[0]);
  if (byte >= 0x80) return take_printable(text);
  text.remove_prefix(1);
  return byte;
}

size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

Cues::Kind kind_of(std::string_view text) {
  if (text.size() > kLongestNumber) return Cues::kWords;
  if (stands_for_value(text)) return Cues::kSign;
  int digits = 0;
  int letters = 0;
  while (!text.empty()) {
    const char32_t code = take(text);
    if (is_digit(code)) ++digits;
    if (is_letter(code) && ++letters > 3) return Cues::kWords;
  }
  if (digits == 0) return letters == 0 ? Cues::kSign : Cues::kWords;
  return digits >= letters ? Cues::kNumber : Cues::kWords;
}

// Symbol fonts give their bullets private codes.
bool is_bullet_code(char32_t code) {
  return code > 0x7F && ((code >= 0x25A0 && code <= 0x25FF) || (code >= 0xE000 && code <= 0xF8FF) ||
                         is_among(code, U"•·‣⁃∙❖➢➤"));
}

}  // namespace

Cues cues_of(std::string_view text) {
  if (text.empty()) return {};
  std::string_view rest = text;
  const char32_t first = take(rest);
  Cues cues{.kind = kind_of(text)};
  cues.starts_small = u_islower(static_cast<UChar32>(first)) != 0;
  const bool is_lettered = rest.size() > 1 && rest[0] >= 'a' && rest[0] < 'g' && rest[1] == ')';
  cues.starts_bracket = is_among(first, U"([（") && !is_lettered;
  cues.starts_bullet = is_bullet_code(first) && !rest.empty();
  cues.is_unspaced = is_written_without_spaces(first);
  cues.ends_colon = text.ends_with(':') || text.ends_with("：");
  cues.ends_open = cues.kind != Cues::kSign &&
                   (is_among(text.back(), U",-/&+") || text.ends_with("–") || text.ends_with("，"));
  for (const std::string_view word : {" of", " and", " or", " the", " to", " for", " in", " with"})
    cues.ends_open = cues.ends_open || text.ends_with(word);
  return cues;
}

bool stands_for_value(std::string_view text) {
  static constexpr std::string_view kWords[] = {"-", "–",   "—",   "--", "x",
                                                "X", "n/a", "N/A", "NA", "n.a."};
  return text.size() <= 4 && std::ranges::count(kWords, text) > 0;
}

bool is_bullet(std::string_view word) {
  return !word.empty() && is_bullet_code(take(word)) && word.empty();
}

bool is_currency_sign(std::string_view word) {
  return !word.empty() && u_charType(static_cast<UChar32>(take(word))) == U_CURRENCY_SYMBOL &&
         word.empty();
}

bool is_year(std::string_view text) {
  return leading_digits(text) == 4 && (text.starts_with("19") || text.starts_with("20")) &&
         (text.size() == 4 || !is_among(text[4], U".,"));
}

bool may_group_digits(std::string_view left, std::string_view right) {
  const size_t last = left.find_last_not_of("0123456789");
  const size_t digits = left.size() - (last + 1);
  return digits >= 1 && digits <= 3 && leading_digits(right) == 3 &&
         left.find_first_of(".,") == left.npos;
}

bool is_list_marker(std::string_view text) {
  constexpr size_t kLongest = 8;
  if (text.empty() || text.size() > kLongest) return false;
  return text.size() == 1 || kind_of(text) == Cues::kSign ||
         layout::marker_of(text).size == text.size() ||
         (leading_digits(text) <= 2 && text.find_first_not_of("0123456789.") == text.npos);
}

bool is_typed_rule(std::string_view text) {
  return text.size() >= 5 && text.find_first_not_of("-=_ +") == text.npos &&
         std::ranges::search_n(text, 3, text[1]).size() == 3;
}

Dots leading_dots(std::string_view text) {
  Dots dots;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t code = take(rest);
    if (code != '.' && code != U'·' && code != U'…') break;
    dots = {static_cast<uint32_t>(text.size() - rest.size()), dots.count + (code == U'…' ? 3 : 1)};
  }
  return dots;
}

}  // namespace ocrc::sdk::tables
