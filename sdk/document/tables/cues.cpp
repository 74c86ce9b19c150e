#include "sdk/document/tables/cues.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <initializer_list>

#include "sdk/outputs/unicode.h"

namespace ocrc::sdk::tables {
namespace {

constexpr size_t kLongestNumber = 40;  // in bytes
constexpr char32_t kFirstUnspaced = 0x2E80;
constexpr char32_t kFirstHangul = 0xAC00;

bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
bool is_letter(char32_t code) {
  return code < 0x80 ? (code | 0x20) >= 'a' && (code | 0x20) <= 'z'
                     : u_isalpha(static_cast<UChar32>(code)) != 0;
}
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

// Removes one of the words, which are in lower case, from the start of `text`.
bool take_one_of(std::string_view& text, std::initializer_list<std::string_view> words) {
  const auto same = [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a | 0x20 : a) == b; };
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (!std::ranges::equal(text.substr(0, word.size()), word, same)) return false;
    text.remove_prefix(word.size());
    return true;
  });
}

bool is_bullet_code(char32_t code) {
  const bool is_shape = code >= 0x25A0 && code <= 0x25FF;
  const bool is_private = code >= 0xE000 && code <= 0xF8FF;  // as symbol fonts give them
  return is_shape || is_private || (code > 0x7F && is_among(code, U"•·‣⁃∙❖➢➤►"));
}

}  // namespace

Cues cues_of(std::string_view text) {
  if (text.empty()) return {};
  std::string_view rest = text;
  const char32_t first = take(rest);
  Cues cues{.kind = kind_of(text)};
  cues.starts_small = u_islower(static_cast<UChar32>(first)) != 0;
  cues.starts_bracket =
      is_among(first, U"([（") && !(rest.size() > 1 && is_letter(static_cast<uint8_t>(rest[0])) &&
                                    rest[0] < 'g' && rest[1] == ')');
  cues.starts_bullet = is_bullet_code(first) && !rest.empty();
  cues.is_unspaced = first >= kFirstUnspaced && first < kFirstHangul;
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
  if (text.empty() || text.size() > 8) return false;
  if (kind_of(text) == Cues::kSign) return true;
  const bool is_closed = is_among(text.back(), U".)]");
  if (is_closed) text.remove_suffix(1);
  if (text.starts_with('(') || text.starts_with('[')) text.remove_prefix(1);
  if (text.size() <= 1) return true;
  if (is_closed && text.find_first_not_of("ivxIVX") == text.npos) return true;
  return leading_digits(text) <= (is_closed ? 3 : 2) &&
         text.find_first_not_of("0123456789.") == text.npos;
}

bool starts_caption(std::string_view text) {
  if (!take_one_of(text, {"tableau", "tabelle", "tabella", "tabela", "table", "tabla", "tab.",
                          "exhibit", "figure", "fig.", "chart", "Таблица", "表", "图", "図"}))
    return false;
  if (text.starts_with(". ")) return true;
  if (text.starts_with(' ')) text.remove_prefix(1);
  const std::string_view label = text.substr(0, std::min<size_t>(text.find(' '), 5));
  return std::ranges::any_of(label, is_digit) ||
         (!label.empty() && label.find_first_not_of("IVX.:") == label.npos);
}

bool starts_note(std::string_view text) {
  return take_one_of(text, {"sources", "source", "notes", "note", "quelle", "fuente", "资料来源",
                            "数据来源", "注"}) &&
         take_one_of(text, {":", " :", ".", "："});
}

bool looks_like_code(std::string_view text) {
  return text.starts_with("//") || text.starts_with("/*") || text.starts_with("# ") ||
         text.starts_with("= ") || text == "=" || text.ends_with(");") || text.ends_with('{') ||
         text.starts_with('}');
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
