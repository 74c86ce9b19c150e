#include "runtime/ocr/order/unicode.h"

#include <algorithm>
#include <iterator>

namespace ocrc::runtime {
namespace {

using C = BidiClass;

// Each range lasts until the next.
struct Range {
  uint16_t first;
  BidiClass kind;
};

// clang-format off
constexpr Range kRanges[] = {
    {0, C::kNeutral}, {'#', C::kUnit}, {'&', C::kNeutral}, {'+', C::kSign}, {',', C::kSeparator},
    {'-', C::kSign}, {'.', C::kSeparator}, {'0', C::kDigit}, {':', C::kSeparator},
    {';', C::kNeutral}, {'A', C::kLeftToRight}, {'[', C::kNeutral}, {'a', C::kLeftToRight},
    {'{', C::kNeutral},
    // Latin-1 to Armenian
    {0xA2, C::kUnit}, {0xA6, C::kNeutral}, {0xB0, C::kUnit}, {0xB2, C::kDigit}, {0xB4, C::kNeutral},
    {0xB5, C::kLeftToRight}, {0xB6, C::kNeutral}, {0xC0, C::kLeftToRight}, {0xD7, C::kNeutral},
    {0xD8, C::kLeftToRight}, {0xF7, C::kNeutral}, {0xF8, C::kLeftToRight}, {0x300, C::kMark},
    {0x370, C::kLeftToRight},
    // Hebrew
    {0x591, C::kRightToLeftMark}, {0x5BE, C::kRightToLeft}, {0x5BF, C::kRightToLeftMark},
    {0x5C0, C::kRightToLeft}, {0x5C1, C::kRightToLeftMark}, {0x5C3, C::kRightToLeft},
    {0x5C4, C::kRightToLeftMark}, {0x5C8, C::kRightToLeft},
    // Arabic, Syriac, Thaana and N'Ko
    {0x600, C::kArabicDigit}, {0x606, C::kNeutral}, {0x609, C::kUnit}, {0x60B, C::kArabic},
    {0x60C, C::kSeparator}, {0x60D, C::kArabic}, {0x610, C::kRightToLeftMark}, {0x61B, C::kArabic},
    {0x64B, C::kRightToLeftMark}, {0x660, C::kArabicDigit}, {0x66A, C::kUnit},
    {0x66B, C::kArabicDigit}, {0x66D, C::kArabic}, {0x670, C::kRightToLeftMark},
    {0x671, C::kArabic}, {0x6D6, C::kRightToLeftMark}, {0x6EE, C::kArabic}, {0x6F0, C::kDigit},
    {0x6FA, C::kArabic}, {0x7C0, C::kRightToLeft}, {0x860, C::kArabic}, {0x900, C::kLeftToRight},
    // Punctuation and symbols. The two joiners belong to the letters beside them.
    {0x2000, C::kNeutral}, {0x200C, C::kMark}, {0x200E, C::kNeutral}, {0x2030, C::kUnit},
    {0x2035, C::kNeutral}, {0x20A0, C::kUnit}, {0x20D0, C::kNeutral}, {0x2212, C::kSign},
    {0x2213, C::kNeutral}, {0x2C00, C::kLeftToRight}, {0x3000, C::kNeutral},
    {0x3021, C::kLeftToRight},
    // Presentation and full-width forms
    {0xFB1D, C::kRightToLeft}, {0xFB50, C::kArabic}, {0xFD3E, C::kNeutral}, {0xFD50, C::kArabic},
    {0xFE00, C::kNeutral}, {0xFE70, C::kArabic}, {0xFEFF, C::kNeutral}, {0xFF10, C::kDigit},
    {0xFF1A, C::kNeutral}, {0xFF21, C::kLeftToRight}, {0xFFE0, C::kNeutral}};
// clang-format on

bool within(char32_t code, char32_t first, char32_t last) { return code >= first && code <= last; }

}  // namespace

char32_t next_code_point(std::string_view text, size_t& at) {
  const auto lead = static_cast<uint8_t>(text[at++]);
  if (lead < 0xC0) return lead;
  int more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  char32_t code = lead & (0x3FU >> more);
  for (; more > 0 && at < text.size(); --more) {
    code = code << 6 | (static_cast<uint8_t>(text[at++]) & 0x3FU);
  }
  return code;
}

BidiClass bidi_class(char32_t code) {
  if (within(code, 0x3400, 0xD7FF) || code >= 0x20000) return C::kLeftToRight;
  const auto precedes = [](char32_t value, Range range) { return value < range.first; };
  return std::upper_bound(std::begin(kRanges), std::end(kRanges), code, precedes)[-1].kind;
}

bool is_cjk(char32_t code) {
  return within(code, 0x2E80, 0xD7FF) || within(code, 0xF900, 0xFAFF) ||
         within(code, 0xFE10, 0xFE4F) || within(code, 0xFF00, 0xFFEF) || code >= 0x20000;
}

bool is_lower_case(char32_t code) {
  // Latin Extended-A alternates, and slips by one in two stretches.
  if (within(code, 0x100, 0x17E)) {
    return (code % 2 == 0) == (within(code, 0x138, 0x148) || code >= 0x179);
  }
  return within(code, 'a', 'z') || within(code, 0xDF, 0xFF) || within(code, 0x3AC, 0x3CE) ||
         within(code, 0x430, 0x45F);
}

}  // namespace ocrc::runtime
