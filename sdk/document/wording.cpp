#include "sdk/document/wording.h"

#include <algorithm>
#include <string>

#include "sdk/outputs/scripts.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk::layout {
namespace {

using Text = std::string_view;
using Codes = std::u32string_view;

constexpr Text kDigits = "0123456789";
constexpr Codes kChineseDigits = U"一二三四五六七八九十百零〇";

bool is_among(char32_t code, Codes codes) { return codes.find(code) != Codes::npos; }
bool is_lower(char32_t code) { return u_islower(static_cast<UChar32>(code)) != 0; }

Text without_last(Text text) {
  while (!text.empty() && (text.back() & 0xC0) == 0x80) text.remove_suffix(1);
  return text.substr(0, text.empty() ? 0 : text.size() - 1);
}

// Reads from the start of a text. What fails to match takes nothing.
struct Scanner {
  Text rest;

  char32_t next() const { return first_of(rest); }
  char32_t take(Codes any) {
    return !rest.empty() && is_among(next(), any) ? take_printable(rest) : 0;
  }
  size_t take_all(Codes any) {
    size_t count = 0;
    while (take(any) != 0) ++count;
    return count;
  }
  size_t take_bytes(Text any) {
    const size_t count = std::min(rest.find_first_not_of(any), rest.size());
    rest.remove_prefix(count);
    return count;
  }
  size_t take_digits() { return take_bytes(kDigits); }
  size_t take_spaces() { return take_bytes(" \t"); }
  // The first of these words that fits, in any case. They are given case-folded.
  bool take_word(std::initializer_list<Codes> words) {
    const auto first = static_cast<char32_t>(u_tolower(static_cast<UChar32>(next())));
    for (const Codes word : words) {
      Text text = rest;
      const auto comes = [&](char32_t code) {
        return !text.empty() &&
               u_tolower(static_cast<UChar32>(take_printable(text))) == static_cast<UChar32>(code);
      };
      if (word[0] != first || !std::ranges::all_of(word, comes)) continue;
      rest = text;
      return true;
    }
    return false;
  }
  bool is_at_break() const { return rest.empty() || rest[0] == ' ' || rest[0] == '\t'; }
};

float ems_of(char32_t code) {
  if (code >= 0x80) return is_wide(code) ? 1 : is_mark(code) ? 0 : 0.55F;
  if (Text("iljtfrI.,;:'!|()[]-/ ").find(static_cast<char>(code)) != Text::npos) return 0.3F;
  if (Text("mwMW%@").find(static_cast<char>(code)) != Text::npos) return 0.82F;
  return code >= 'A' && code <= 'Z' ? 0.68F : 0.52F;
}

// "2.4" or "2.4.1.", before a title.
Marker section_of(Text text) {
  Scanner scanner{text};
  uint32_t numbers = 0;
  for (size_t digits = 0; (digits = scanner.take_digits()) != 0;) {
    if (digits > 2) return {};
    ++numbers;
    if (scanner.take(U".．") == 0) break;
  }
  const auto size = static_cast<uint32_t>(text.size() - scanner.rest.size());
  const bool is_spaced = scanner.take_spaces() != 0 || is_wide(scanner.next());
  const bool opens_title = is_letter(scanner.next()) && !is_lower(scanner.next());
  if (numbers < 2 || !is_spaced || !opens_title) return {};
  return {Marker::kSection, size, Marker::kSection, numbers};
}

// "1.", "(a)", "[12]" or "iv)".
Marker counter_of(Text text) {
  Scanner scanner{text};
  const char32_t opener = scanner.take(U"(（[");
  Marker marker{.value = scanner.next()};
  if (const size_t digits = scanner.take_digits(); digits != 0) {
    if (digits > 3 || (marker.value == '0' && digits != 2)) return {};
    marker.family = Marker::kNumber;
  } else if (scanner.take_all(kChineseDigits) != 0) {
    marker.family = Marker::kChinese;
  } else if (scanner.take_bytes("ivx") != 0 || scanner.take_bytes("IVX") != 0) {
    marker.family = Marker::kRoman;
  } else if (marker.value < 0x530 && is_letter(marker.value)) {
    take_printable(scanner.rest);
    marker.family = Marker::kLetter;
  } else {
    return {};
  }
  const char32_t closer = scanner.take(opener != 0                         ? U")）]"
                                       : marker.family == Marker::kChinese ? U"、.．,，"
                                                                           : U".)）、．");
  // A recogniser often loses the space, but "1.5" and "e.g." are no markers.
  const char32_t next = scanner.next();
  const bool is_plain_number = marker.family == Marker::kNumber && opener == 0;
  const bool opens_sentence = is_letter(next) && !is_lower(next);
  const bool is_tight_enough = is_wide(next) || (is_plain_number && next == '(') ||
                               (opens_sentence && (is_plain_number || closer != '.'));
  if (closer == 0 || !(scanner.is_at_break() || is_tight_enough)) return {};
  marker.size = static_cast<uint32_t>(text.size() - scanner.rest.size());
  const uint32_t brackets = opener == '[' ? 3 : opener != 0 ? 2 : is_among(closer, U")）") ? 1 : 0;
  marker.kind = marker.family | brackets << 4 | (is_lower(marker.value) ? 1U << 6 : 0);
  return marker;
}

bool is_roman_page(Text text) {
  Scanner scanner{text};
  scanner.take_bytes("x");
  return !text.empty() && text.size() < 7 &&
         std::ranges::count(std::initializer_list<Text>{"", "i", "ii", "iii", "iv", "v", "vi",
                                                        "vii", "viii", "ix"},
                            scanner.rest) != 0;
}

bool holds_any(Text text, std::initializer_list<Text> parts) {
  return std::ranges::any_of(parts, [&](Text part) { return text.find(part) != Text::npos; });
}

}  // namespace

char32_t first_of(Text text) { return text.empty() ? 0 : take_printable(text); }

char32_t last_of(Text text) { return first_of(text.substr(without_last(text).size())); }

bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }

bool starts_in_lower_case(Text text) { return is_lower(first_of(text)); }

bool is_in_capitals(Text text) {
  int capitals = 0;
  while (!text.empty()) {
    const char32_t code = take_printable(text);
    if (is_lower(code) || is_wide(code)) return false;
    capitals += u_isupper(static_cast<UChar32>(code)) ? 1 : 0;
  }
  return capitals >= 3;
}

bool ends_sentence(Text text) {
  // The mark of a footnote, as in "at sea.12".
  const size_t last = text.find_last_not_of(kDigits);
  if (last != Text::npos && last > 2 && text.size() - last <= 3 && text[last] == '.' &&
      (is_lower(last_of(text.substr(0, last))) || text[last - 1] == ')')) {
    return true;
  }
  while (is_among(last_of(text), U"\"')]”’»）」』】 ")) text = without_last(text);
  return is_among(last_of(text), U".!?:。！？：．…؟।");
}

bool ends_clause(Text text) { return is_among(last_of(text), U",;，；、،-‐\u00AD"); }

Words words_in(Text text) {
  Words words;
  int run = 0;
  int wide = 0;
  const auto end_run = [&] {
    run >= 3 ? words.count += 1 : words.others += run;
    run = 0;
  };
  while (!text.empty()) {
    const char32_t code = take_printable(text);
    if (!is_letter(code) && !is_mark(code)) {
      end_run();
      words.others += code == ' ' ? 0 : 1;
      continue;
    }
    ++words.letters;
    ++(is_wide(code) ? wide : run);
  }
  end_run();
  words.count += wide / 2;
  return words;
}

float ems_of(Text text) {
  float ems = 0;
  while (!text.empty()) ems += ems_of(take_printable(text));
  return ems;
}

float ems_of_first_word(Text text) {
  float ems = 0;
  while (!text.empty()) {
    const char32_t code = take_printable(text);
    if (code == ' ' || is_written_without_spaces(code)) return std::max(ems, 1.0F);
    ems += ems_of(code);
  }
  return ems;
}

Marker marker_of(Text text) {
  Scanner scanner{text};
  const char32_t first = scanner.next();
  if (first == 0) return {};
  take_printable(scanner.rest);
  const auto size = static_cast<uint32_t>(text.size() - scanner.rest.size());
  const bool is_symbol_font = (first >= 0xF020 && first <= 0xF0FF) ||
                              (first == kReplacementCharacter && scanner.is_at_break());
  if (first >= 0x80 && (is_symbol_font || is_among(first, U"•◦▪▫■□●○◆◇♦❖►▶▸➢➤➔✓✔·‣⁃∙・★"))) {
    return scanner.next() == first ? Marker() : Marker{Marker::kBullet, size, first << 8};
  }
  if (first >= U'①' && first <= U'⑳') return {Marker::kNumber, size, U'①' << 8};
  if (is_among(first, U"-–—−*")) {
    const bool is_apart = scanner.take_spaces() != 0;
    const bool opens_words = is_letter(scanner.next()) ? is_apart || !is_lower(scanner.next())
                                                       : is_apart && words_in(text).count > 1;
    const uint32_t kind = (first == '*' ? '*' : '-') << 8;
    return opens_words && last_of(text) != first ? Marker{Marker::kDash, size, kind} : Marker();
  }
  const Marker section = is_digit(first) ? section_of(text) : Marker();
  return section.family != Marker::kNone ? section : counter_of(text);
}

Caption caption_of(Text text) {
  Scanner scanner{text};
  const bool is_figure = scanner.take_word(
      {U"figure", U"figura", U"figuur", U"fig", U"chart", U"graph", U"plate", U"scheme", U"diagram",
       U"map", U"abbildung", U"abb", U"рисунок", U"рис", U"图表", U"图", U"圖", U"図", U"그림"});
  if (!is_figure &&
      !scanner.take_word({U"tableau", U"tabelle", U"tabella", U"tabela", U"tabel", U"table",
                          U"tabla", U"tab", U"exhibit", U"listing", U"таблица", U"表", U"표"})) {
    return Caption::kNone;
  }
  const Caption kind = is_figure ? Caption::kFigure : Caption::kTable;
  // A lone one may have no number.
  if (text.starts_with("TABLE. ") || text.starts_with("FIGURE. ")) return kind;
  scanner.take(U".");
  const bool is_spaced = scanner.take_spaces() != 0;
  const Text number = scanner.rest;
  const size_t capitals = is_spaced ? scanner.take_bytes("ABCDEFGHIJKLMNOPQRSTUVWXYZ") : 0;
  const bool is_lettered =
      (capitals == 1 || (capitals > 1 && number.find_first_not_of("IVX") >= capitals)) &&
      (scanner.is_at_break() || is_among(scanner.next(), U".:"));
  if (capitals != 0) scanner.take(U".-–");
  if (scanner.take_digits() == 0 && scanner.take_all(kChineseDigits) == 0 && !is_lettered)
    return Caption::kNone;
  scanner.take_all(U"0123456789.-–");
  scanner.take(U"abcdef");
  scanner.take_spaces();
  if (is_lower(scanner.next()) || is_among(scanner.next(), U",，)）所中可为是显给"))
    return Caption::kNone;
  return kind;
}

bool opens_note(Text text) {
  Scanner scanner{text};
  if (!scanner.take_word({U"sources", U"source", U"notes", U"note", U"quelle", U"fuente",
                          U"资料来源", U"数据来源", U"来源", U"注", U"出典"})) {
    return false;
  }
  scanner.take_spaces();
  return scanner.take(U":：.") != 0;
}

bool opens_footnote(Text text) {
  Scanner scanner{text};
  scanner.take(U"([");
  const size_t digits = scanner.take_digits();
  if (digits > 3 || (digits == 0 && scanner.take_all(U"*∗†‡§¹²³⁴⁵⁶⁷⁸⁹⁰①②③④⑤⑥⑦⑧⑨") == 0)) {
    return false;
  }
  scanner.take(U".)]");
  scanner.take_spaces();
  scanner.take(U"\"“‘«《");
  return is_letter(scanner.next());
}

bool opens_chapter(Text text) {
  Scanner scanner{text};
  if (scanner.take(U"第") != 0) {
    return scanner.take_all(kChineseDigits) + scanner.take_digits() != 0 &&
           scanner.take(U"章节節部篇单课") != 0;
  }
  if (!scanner.take_word({U"chapter", U"chapitre", U"kapitel", U"capítulo", U"part", U"section",
                          U"appendix", U"annex", U"article", U"глава"}) ||
      scanner.take_spaces() == 0 || scanner.take_digits() + scanner.take_bytes("ABCDEFILVX") == 0) {
    return false;
  }
  scanner.take_all(U".:");
  return scanner.is_at_break() && (scanner.take_spaces(), !is_lower(scanner.next()));
}

bool is_page_number(Text text) {
  constexpr Codes kOrnaments = U" -–—−一·•|[]";
  if (is_roman_page(text)) return true;
  Scanner scanner{text};
  const size_t before = scanner.take_all(kOrnaments);
  const bool is_named =
      scanner.take_word({U"page", U"p.", U"seite", U"página", U"pagina", U"стр.", U"第"});
  scanner.take_spaces();
  if (!is_named && before == 0 && text.size() > 2 && text[1] == '-') scanner.take_bytes("ABCDEFS-");
  const Text number = scanner.rest;
  const size_t digits = scanner.take_digits();
  const bool is_year = digits == 4 && (number.starts_with("19") || number.starts_with("20"));
  if (digits == 0 || digits > 4 || (is_year && !is_named)) return false;
  Scanner total = scanner;
  total.take_all(U" 页頁版,，");
  if (total.take_word({U"of", U"/", U"von", U"de", U"sur", U"di", U"из", U"共"})) {
    total.take_spaces();
    if (total.take_digits() - 1 >= 3) return false;
    scanner = total;
  }
  scanner.take_all(U" 页頁版");
  // "-5" is a number.
  const size_t after = scanner.take_all(kOrnaments);
  return scanner.rest.empty() && (before == 0 || after != 0 || text[0] != '-');
}

bool is_typed_rule(Text text) {
  return text.size() >= 8 && text.find_first_not_of("_-= ") == Text::npos;
}

bool is_formula_number(Text text) {
  Scanner scanner{text};
  if (scanner.take(U"(（") == 0) return false;
  scanner.take_bytes("ABC.");
  if (scanner.take_digits() - 1 >= 3) return false;
  scanner.take_bytes("0123456789.-");
  scanner.take_bytes("abcd'");
  return scanner.take(U")）") != 0 && scanner.rest.empty();
}

bool reads_as_formula(Text text) {
  // Most lines have neither of these bytes. The second begins every mathematical sign.
  if (text.find_first_of("=\xE2") == Text::npos || text.starts_with('=') ||
      !holds_any(text, {"=", "≤", "≥", "≈", "≡", "≠", "∝", "∈", "∑", "∫", "∏", "√", "∂", "∇"})) {
    return false;
  }
  const Words words = words_in(text);
  return words.letters >= 2 && words.others >= 4 + 8 * words.count;
}

bool reads_as_code(Text text) {
  if (text.find_first_of("(){}=#;<$/:") == Text::npos && !text.starts_with("import ")) return false;
  if (text.find_first_not_of("})];, ") == Text::npos) return true;
  const auto starts_with_any = [&](std::initializer_list<Text> starts) {
    return std::ranges::any_of(starts, [&](Text start) { return text.starts_with(start); });
  };
  if (starts_with_any({"#include", "#define", "#!/", "// ", "/* ", ">>> "})) return true;
  if (text.ends_with('{') || holds_any(text, {"();", " == ", " != ", " += ", " := ", " && "})) {
    return true;
  }
  if (text.starts_with("import "))
    return std::ranges::count(text, ' ') <= 3 && !ends_sentence(text);
  if (starts_with_any(
          {"def ", "class ", "if ", "elif ", "else", "for ", "while ", "with ", "try", "except"}) &&
      text.ends_with(':')) {
    return words_in(text).count <= 5;
  }
  // A statement: a name, and then a call or an assignment.
  Scanner scanner{text};
  if (scanner.take_word({U"return ", U"const ", U"let ", U"var ", U"int ", U"auto "}) &&
      text.ends_with(';')) {
    return true;
  }
  const size_t name = is_lower(scanner.next()) ? scanner.take_bytes(
                                                     "abcdefghijklmnopqrstuvwxyz"
                                                     "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.[]")
                                               : 0;
  if (name < 3 && !text.ends_with(';')) return false;
  return name != 0 && !text.ends_with('.') &&
         (scanner.rest.starts_with(" = ") ||
          (scanner.next() == '(' && (text.ends_with(')') || text.ends_with(");"))));
}

}  // namespace ocrc::sdk::layout
