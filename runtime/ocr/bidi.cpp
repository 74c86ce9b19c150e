// Unicode's bidirectional algorithm, run backwards. Left and right are as seen in the picture.
#include "runtime/ocr/bidi.h"

#include <algorithm>
#include <numeric>

namespace ocrc::runtime {
namespace {

using C = BidiClass;
using Characters = Span<BidiCharacter>;

// Each opener is followed by its closer, whose UTF-8 differs in the last byte alone.
constexpr std::u32string_view kBrackets = U"()[]{}\u00AB\u00BB\u2039\u203A<>";
constexpr size_t kNoBracket = std::u32string_view::npos;
constexpr size_t kMaxBracketSpan = 256;

bool is_letter(C kind) { return kind == C::kLeftToRight || is_right_to_left_letter(kind); }
bool is_number(C kind) { return kind == C::kDigit || kind == C::kArabicDigit; }
bool is_neutral(C kind) { return kind >= C::kSign; }

// Past either end, which includes an index that wrapped below zero, there is a space.
BidiCharacter at(Characters line, size_t index) {
  return index < line.size() ? line[index] : BidiCharacter{' ', C::kNeutral, false};
}

bool ends_sentence(char32_t code) {
  return code == '.' || code == '!' || code == '?' || code == ':' || code == ',';
}

// The first letter read would tell, but that may be at either end.
bool reads_from_right(Characters line) {
  int right_words = 0;
  int left_words = 0;
  int right_ends = 0;
  bool last_is_right = false;
  bool in_word = false;
  for (const BidiCharacter& character : line) {
    if (character.code == ' ') in_word = false;
    if (!is_letter(character.kind)) continue;
    const bool right = character.kind != C::kLeftToRight;
    if (right && right_words + left_words == 0) ++right_ends;
    if (!in_word || right != last_is_right) ++(right ? right_words : left_words);
    last_is_right = right;
    in_word = true;
  }
  if (last_is_right) ++right_ends;
  if (right_ends == 2) return true;
  const bool stop_at_left = ends_sentence(line[0].code);
  if (stop_at_left != ends_sentence(line.back().code) && right_words > 0) return stop_at_left;
  return right_ends == 1 ? right_words >= left_words : right_words > left_words;
}

// Digits that are read after an Arabic letter join with fewer signs than others do.
void find_arabic_numbers(Characters line) {
  C letter_on_left = C::kNeutral;
  for (size_t i = 0; i < line.size();) {
    const size_t first = i;
    while (i < line.size() && !is_letter(line[i].kind)) ++i;
    if (at(line, i).kind == C::kArabic && letter_on_left != C::kLeftToRight) {
      for (size_t k = first; k < i; ++k) {
        if (line[k].kind == C::kDigit) line[k].kind = C::kArabicDigit;
      }
    }
    letter_on_left = at(line, i++).kind;
  }
}

// Makes the separators inside a number, and the units beside it, part of it.
void join_numbers(Characters line) {
  for (size_t i = 0; i < line.size(); ++i) {
    const C left = at(line, i - 1).kind;
    const C right = at(line, i + 1).kind;
    C& kind = line[i].kind;
    const bool separates = kind == C::kSeparator || (kind == C::kSign && left == C::kDigit);
    if (is_number(left) && ((separates && right == left) || line[i].code == '%')) kind = left;
    if (kind == C::kUnit && (left == C::kDigit || right == C::kDigit)) kind = C::kDigit;
  }
}

// A number to the right of a Latin word goes with it, as in "Windows 10".
void direct_letters_and_numbers(Characters line, bool from_right) {
  bool right_to_left = from_right;
  for (size_t i = 0; i < line.size(); ++i) {
    C& kind = line[i].kind;
    if (kind == C::kMark) kind = at(line, i - 1).kind;
    if (!is_neutral(kind) && kind != C::kDigit) right_to_left = kind != C::kLeftToRight;
    line[i].right_to_left = right_to_left;
  }
  if (from_right) return;
  // In a Latin line, a number is in a right-to-left run only if it is read after the run begins.
  right_to_left = false;
  for (size_t i = line.size(); i-- > 0;) {
    if (is_letter(line[i].kind)) right_to_left = line[i].right_to_left;
    if (is_number(line[i].kind)) line[i].right_to_left = line[i].right_to_left && right_to_left;
  }
}

// Neutrals go with the runs on both sides if those agree, and else with the line.
void direct_neutrals(Characters line, bool from_right) {
  bool on_left = from_right;
  for (size_t i = 0; i < line.size(); ++i) {
    const size_t first = i;
    while (i < line.size() && is_neutral(line[i].kind)) ++i;
    const bool on_right = i < line.size() ? line[i].right_to_left : from_right;
    for (size_t k = first; k < i; ++k) {
      line[k].right_to_left = on_left == on_right ? on_left : from_right;
    }
    on_left = on_right;
  }
}

// A bracket that opens inside a run of the other direction closes inside it too.
void extend_runs_to_brackets(Characters line, bool from_right) {
  const auto in_run_order = [&](size_t k) -> BidiCharacter& {
    return line[from_right ? k : line.size() - 1 - k];
  };
  for (size_t i = 0; i < line.size(); ++i) {
    if (in_run_order(i).right_to_left == from_right) continue;
    const size_t bracket = kBrackets.find(in_run_order(i).code);
    if (bracket == kNoBracket) continue;
    for (size_t k = i + 1; k < std::min(line.size(), i + kMaxBracketSpan); ++k) {
      const BidiCharacter& character = in_run_order(k);
      if (is_letter(character.kind) && character.right_to_left == from_right) break;
      if (character.code != kBrackets[bracket ^ 1]) continue;
      while (i < k) in_run_order(++i).right_to_left = !from_right;
      break;
    }
  }
}

// Recognisers give a right-to-left bracket either by its shape, which is its partner's, or by its
// meaning. An opener hugs the text on its left, which tells the two apart.
bool brackets_are_shapes(Characters line) {
  int votes = 0;
  int count = 0;
  bool rightmost_opens = false;
  for (size_t i = 0; i < line.size(); ++i) {
    const size_t bracket = kBrackets.find(line[i].code);
    if (bracket >= kBrackets.find('<') || !line[i].right_to_left) continue;
    rightmost_opens = bracket % 2 == 0;
    ++count;
    const bool hugs_left = !is_neutral(at(line, i - 1).kind);
    const bool hugs_right = !is_neutral(at(line, i + 1).kind);
    if (hugs_left != hugs_right) votes += hugs_left == rightmost_opens ? -1 : 1;
  }
  return votes != 0 ? votes > 0 : count < 2 || !rightmost_opens;
}

void mirror_brackets(Characters line, Span<char> text, Span<const uint32_t> starts) {
  for (size_t i = 0; i < line.size(); ++i) {
    const size_t bracket = kBrackets.find(line[i].code);
    if (bracket == kNoBracket || !line[i].right_to_left) continue;
    size_t end = starts[i];
    next_code_point({text.data(), text.size()}, end);
    const auto change = static_cast<char>(kBrackets[bracket] ^ kBrackets[bracket ^ 1]);
    text[end - 1] = static_cast<char>(text[end - 1] ^ change);
  }
}

// A vowel mark comes to the left of its letter if the recogniser's labels were simply reversed. A
// mark at the right end of a word shows that they were not.
bool marks_follow_letters(Characters line) {
  int votes = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i].kind != C::kRightToLeftMark) continue;
    if (is_neutral(at(line, i + 1).kind)) ++votes;
    if (is_neutral(at(line, i - 1).kind)) --votes;
  }
  return votes > 0;
}

// Reverses each longest stretch of `order` whose neighbours all hold together.
template <typename Together>
void reverse_stretches(Span<uint32_t> order, Together together) {
  for (size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && together(end - 1, end)) ++end;
    std::reverse(order.begin() + first, order.begin() + end);
  }
}

void permute(Characters line, bool from_right, Span<uint32_t> order) {
  const bool marks_follow = marks_follow_letters(line);
  // What is about to be reversed but must keep its order is reversed beforehand.
  reverse_stretches(order, [&](size_t left, size_t right) {
    if (line[left].right_to_left != line[right].right_to_left) return false;
    if (!line[left].right_to_left) return from_right;
    if (line[right].kind == C::kRightToLeftMark) return marks_follow;
    return is_number(line[left].kind) && is_number(line[right].kind);
  });
  reverse_stretches(order, [&](size_t left, size_t right) {
    return from_right || (line[left].right_to_left && line[right].right_to_left);
  });
}

}  // namespace

bool has_right_to_left(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<uint8_t>(text[i]);
    if ((lead < 0xD6 || lead > 0xE0) && lead != 0xEF) {
      ++i;
    } else if (is_right_to_left_letter(bidi_class(next_code_point(text, i)))) {
      return true;
    }
  }
  return false;
}

Status BidiSorter::sort(Span<char> text, Span<const uint32_t> starts, Vector<uint32_t>& order) {
  OCRC_TRY(order.resize(starts.size()));
  std::iota(order.begin(), order.end(), 0U);
  const std::string_view view(text.data(), text.size());
  if (starts.empty() || !has_right_to_left(view)) return OCRC_OK;

  OCRC_TRY(characters_.resize(starts.size()));
  for (size_t i = 0; i < starts.size(); ++i) {
    size_t start = starts[i];
    const char32_t code = start < view.size() ? next_code_point(view, start) : 0;
    characters_[i] = {code, bidi_class(code), false};
  }
  const bool from_right = reads_from_right(characters_);
  find_arabic_numbers(characters_);
  join_numbers(characters_);
  direct_letters_and_numbers(characters_, from_right);
  direct_neutrals(characters_, from_right);
  extend_runs_to_brackets(characters_, from_right);
  if (brackets_are_shapes(characters_)) mirror_brackets(characters_, text, starts);
  permute(characters_, from_right, order);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
