#include "sdk/pdf_worker/clusters.h"

#include <unicode/unorm2.h>

#include <span>
#include <string_view>

#include "sdk/outputs/geometry.h"
#include "sdk/outputs/scripts.h"

namespace ocrc::sdk {
namespace {

constexpr std::u32string_view kAccents = U"`´^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛";
constexpr std::u32string_view kAccentsAsMarks =
    U"\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327"
    U"\u0328";

char32_t as_mark(char32_t code) {
  if (code < '^' || (code >= 'a' && code <= 'z')) return 0;
  const size_t accent = kAccents.find(code);
  if (accent != std::u32string_view::npos) return kAccentsAsMarks[accent];
  return is_mark(code) ? code : 0;
}

bool can_carry(const Glyph& base, const Glyph& mark) {
  return base.code != 0 && !base.is_space() && as_mark(base.code) == 0 &&
         base.angle == mark.angle && base.marks.back() == 0 &&
         std::abs(base.baseline - mark.baseline) < 0.7F * base.size &&
         std::abs(base.middle() - mark.ink_middle) < 1.5F * base.size;
}

// A mark of a left-to-right script follows its letter. Others are told by where their ink lies.
Glyph* carrier_of(std::vector<Glyph>& glyphs, size_t index) {
  const Glyph& mark = glyphs[index];
  const bool is_accent = !is_mark(mark.code);
  Glyph* nearest = nullptr;
  for (const ptrdiff_t step : {-1, -2, -3, 1, 2, 3}) {
    const size_t other = index + step;
    if (other >= glyphs.size() || !can_carry(glyphs[other], mark)) continue;
    Glyph& base = glyphs[other];
    if (!is_accent && step < 0 && !is_right_to_left(base.code)) return &base;
    if (mark.ink_middle > base.begin && mark.ink_middle < base.end && is_letter(base.code))
      return &base;
    if (!is_accent && nearest == nullptr) nearest = &base;
  }
  return nearest;
}

void attach(const Glyph& glyph, Glyph& base) {
  const char32_t mark = as_mark(glyph.code);
  base.ink_top = std::numeric_limits<float>::quiet_NaN();
  if (mark != glyph.code && base.marks[0] == 0) {
    UErrorCode status = U_ZERO_ERROR;
    const UChar32 letter = base.code == U'ı' ? 'i' : static_cast<UChar32>(base.code);
    const UChar32 whole =
        unorm2_composePair(unorm2_getNFCInstance(&status), letter, static_cast<UChar32>(mark));
    if (whole > 0) {
      base.code = whole;
      return;
    }
  }
  *std::ranges::find(base.marks, 0U) = mark;
}

bool is_beside(const Glyph& left, const Glyph& right) {
  return left.angle == right.angle && std::abs(left.baseline - right.baseline) < 0.3F * left.size &&
         right.middle() > left.end && right.begin < left.end + 0.5F * left.size;
}

bool is_below(const Glyph& upper, const Glyph& lower) {
  const float drop = (lower.baseline - upper.baseline) / upper.size;
  return drop > 0.3F && drop < 1.7F && upper.angle == lower.angle &&
         std::abs(upper.size - lower.size) < 0.2F * upper.size &&
         std::abs(upper.middle() - lower.middle()) < 0.7F * upper.size;
}

void turn(Glyph& glyph, float axis) {
  constexpr float kAscent = 0.88F;
  constexpr float kMiddleAboveBaseline = 0.3F;
  glyph.angle = glyph.angle > 1.5F * kQuarterTurn ? glyph.angle - 3 * kQuarterTurn
                                                  : glyph.angle + kQuarterTurn;
  glyph.begin = glyph.baseline - kAscent * glyph.size;
  glyph.end = glyph.begin + glyph.size;
  glyph.baseline = kMiddleAboveBaseline * glyph.size - axis;
}

}  // namespace

void spread_clusters(std::vector<Glyph>& glyphs) {
  const auto is_shaped = [](const Glyph& glyph) {
    return glyph.code >= 0x590 && glyph.code < 0x2000;
  };
  for (size_t first = 0, end = 1; first < glyphs.size(); first = end++) {
    if (!glyphs[first].is_piece) continue;
    while (end < glyphs.size() && glyphs[end].is_piece && glyphs[end].begin == glyphs[end - 1].end)
      ++end;
    const std::span pieces(&glyphs[first], end - first);
    const float begin = pieces.front().begin;
    const float width = pieces.back().end - begin;
    if (width <= 0 || std::ranges::none_of(pieces, is_shaped)) continue;
    float left = begin;
    float right = begin + width;
    // Among right-to-left text, PDFium gives a mark's code for its character without saying so.
    const auto absorb = [&](size_t i) {
      if (i >= glyphs.size()) return false;
      Glyph& glyph = glyphs[i];
      if (glyph.code == 0 || glyph.drawn != pieces[0].drawn ||
          !(glyph.is_unmapped || is_in_categories(glyph.code, U_GC_SK_MASK))) {
        return false;
      }
      left = std::min(left, glyph.begin);
      right = std::max(right, glyph.end);
      glyph.code = 0;
      return true;
    };
    for (size_t i = end; absorb(i);) ++i;
    for (size_t i = first - 1; absorb(i);) --i;
    for (Glyph& piece : pieces) {
      for (float* place : {&piece.begin, &piece.end, &piece.ink_middle}) {
        *place = left + (*place - begin) * (right - left) / width;
      }
    }
  }
  std::erase_if(glyphs, [](const Glyph& glyph) { return glyph.code == 0; });
}

void attach_marks(std::vector<Glyph>& glyphs) {
  for (size_t i = 0; i < glyphs.size(); ++i) {
    if (as_mark(glyphs[i].code) == 0) continue;
    if (Glyph* base = carrier_of(glyphs, i)) {
      attach(glyphs[i], *base);
      glyphs[i].code = 0;
    }
  }
  std::erase_if(glyphs, [](const Glyph& glyph) { return glyph.code == 0; });
}

void turn_vertical_text(std::vector<Glyph>& glyphs) {
  const auto stands_alone = [&](size_t i) {
    return (i == 0 || !is_beside(glyphs[i - 1], glyphs[i])) &&
           (i + 1 == glyphs.size() || !is_beside(glyphs[i], glyphs[i + 1]));
  };
  for (size_t first = 0, end = 1; first < glyphs.size(); first = end++) {
    while (end < glyphs.size() && is_below(glyphs[end - 1], glyphs[end]) && stands_alone(end - 1) &&
           stands_alone(end)) {
      ++end;
    }
    if (end - first < 2) continue;
    const std::span column(&glyphs[first], end - first);
    const auto wide = std::ranges::find_if(column, is_wide, &Glyph::code);
    if (wide == column.end()) continue;
    const float axis = wide->middle();
    for (Glyph& glyph : column) turn(glyph, axis);
  }
}

}  // namespace ocrc::sdk
