#include "runtime/ocr/bidi.h"

#include <catch2/catch_test_macros.hpp>
#include <string>
#include <vector>

namespace ocrc::runtime {
namespace {

// An editor would reorder real right-to-left text, so the cases spell it with capitals. A to T
// stand for letters of the script, U for a vowel mark, and V to Z for Arabic-Indic digits.
struct Script {
  char32_t first_letter, mark;
};
constexpr Script kArabic = {0x627, 0x64E};
constexpr Script kHebrew = {0x5D0, 0x5B8};

std::string spelled(const std::string& text, Script script) {
  std::string utf8;
  for (const char byte : text) {
    if (byte < 'A' || byte > 'Z') {
      utf8 += byte;
      continue;
    }
    const auto index = static_cast<char32_t>(byte - 'A');
    const char32_t code = byte < 'U'    ? script.first_letter + index
                          : byte == 'U' ? script.mark
                                        : 0x660 + index - ('V' - 'A');
    utf8 += {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
  }
  return utf8;
}

std::string in_logical_order(std::string text) {
  std::vector<uint32_t> starts;
  for (size_t at = 0; at < text.size(); next_code_point(text, at)) {
    starts.push_back(static_cast<uint32_t>(at));
  }
  Vector<uint32_t> order;
  REQUIRE(BidiSorter().sort({text.data(), text.size()}, {starts.data(), starts.size()}, order) ==
          OCRC_OK);
  starts.push_back(static_cast<uint32_t>(text.size()));
  std::string logical;
  for (const uint32_t i : order) logical += text.substr(starts[i], starts[i + 1] - starts[i]);
  return logical;
}

void check(const std::string& visual, const std::string& logical,
           std::initializer_list<Script> scripts = {kArabic, kHebrew}) {
  for (const Script script : scripts) {
    CAPTURE(visual);
    CHECK(has_right_to_left(spelled(visual, script)));
    CHECK(in_logical_order(spelled(visual, script)) == spelled(logical, script));
  }
}

TEST_CASE("a line with no right-to-left letter is left alone") {
  for (const char* text : {"", "a (b) 1.5", "Привет, 你好！", "नमस्ते", "٢٠٢٤ ١٢", "\xD7"}) {
    CHECK_FALSE(has_right_to_left(text));
    CHECK(in_logical_order(text) == text);
  }
}

TEST_CASE("right-to-left words are reversed, and numbers and Latin words are not") {
  check("FED CBA", "ABC DEF");
  check(".FED ,CBA", "ABC, DEF.");
  check("HG linux FE XVXZ DC 2024 BA", "AB 2024 CD XVXZ EF linux GH");
  check("2024 CBA", "ABC 2024");
  check("CBA 2024", "2024 ABC");
  check("34 12 CBA", "ABC 12 34");
  check("FED 1,250.75 CBA", "ABC 1,250.75 DEF");
  check("FED W.XY 12:30 CBA", "ABC 12:30 W.XY DEF");
  check("FED windows 10 CBA", "ABC windows 10 DEF");
  check("open source café CBA FED HG", "GH DEF ABC open source café");
  check(".linux IHG FED CBA gnu", "gnu ABC DEF GHI linux.");
  check("FED 50% CBA", "ABC 50% DEF");
}

TEST_CASE("signs join digits in Hebrew, but not after Arabic") {
  check("FED 2024-01-02 CBA", "ABC 2024-01-02 DEF", {kHebrew});
  check("FED 02-01-2024 CBA", "ABC 2024-01-02 DEF", {kArabic});
  check("FED %50 CBA", "ABC 50% DEF", {kArabic});
}

TEST_CASE("a Latin line keeps its order around right-to-left words") {
  check("the word CBA means peace", "the word ABC means peace");
  check("they say FED CBA, then go", "they say ABC DEF, then go");
  check("in 2024 we wrote FED 12 CBA 34 times", "in 2024 we wrote ABC 12 DEF 34 times");
  check("he said CBA.", "he said ABC.");
  check("CBA means peace", "ABC means peace");
  check("peace (CBA) is a word", "peace (ABC) is a word");
  check("we read (FED) CBA on the sign", "we read ABC (DEF) on the sign");
}

TEST_CASE("brackets face the right way, whether they are given by shape or by meaning") {
  check("HG (FED) CBA", "ABC (DEF) GH");
  check("HG )FED( CBA", "ABC (DEF) GH");
  check("HG [12] «FED» CBA", "ABC «DEF» [12] GH");
  check("HG ]12[ »FED« CBA", "ABC «DEF» [12] GH");
  check("FED (linux) CBA", "ABC (linux) DEF");
  check("FED linux (beta) CBA", "ABC linux (beta) DEF");
  check("FED) CBA", "ABC (DEF");
  check("FED > CBA", "ABC < DEF");
}

TEST_CASE("a mark follows its letter, on whichever side it is given") {
  check("UFEUD CUBA", "ABUC DUEFU");
  check("FUEDU CBUA", "ABUC DUEFU");
  check("FED cafe\u0301 CBA", "ABC cafe\u0301 DEF");
}

}  // namespace
}  // namespace ocrc::runtime
