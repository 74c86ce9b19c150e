// A wrong table still gives characters, but their glyphs' ink then lies at the wrong heights: an
// "a" hangs below the line, or a full stop is as tall as a "k".
#include "sdk/pdf_worker/encoding.h"

#include <cmath>
#include <string_view>
#include <unordered_set>

#include "sdk/outputs/scripts.h"

namespace ocrc::sdk {
namespace {

constexpr float kAny = 9;

// Heights in font sizes. They allow for small capitals, old-style digits and most scripts.
struct Shape {
  std::u32string_view characters;
  float least_top, most_top, least_bottom, most_bottom;
  bool is_level = false;  // within a font, all of them reach the same height
};

constexpr Shape kShapes[] = {
    {U"acemnorsuvwx", 0.25F, 0.95F, -0.12F, 0.12F, true},
    {U"ABCDEFHIKLMNOPRSTUVWX", 0.5F, 0.99F, -0.12F, 0.12F, true},
    {U"bdhklit0128", 0.35F, 0.99F, -0.12F, 0.15F},
    {U"fgjpqyzGJQYZ345679", 0.25F, 0.99F, -kAny, 0.15F},
    {U".,_", -kAny, 0.33F, -kAny, 0.15F},
    {U"-~=\"'^`", 0.1F, 0.99F, 0.05F, kAny},
    {U"!#$%&?()[]{}/\\@", 0.55F, kAny, -kAny, 0.15F},
    // What other alphabets become when they are taken for Latin-1.
    {U"àáâãäåèéêëìíîïðñòóôõöùúûü", 0.57F, kAny, -0.12F, 0.12F},
};

constexpr float kLevelTolerance = 0.11F;
constexpr size_t kLeastMisfits = 2;
constexpr float kBrokenShare = 0.25F;
// A font of symbols, such as bullets or a formula's large brackets, has few on a page.
constexpr size_t kMostSymbols = 12;

// Each different glyph of a font, once.
using Samples = std::vector<const Glyph*>;

bool is_unknown(const Glyph& glyph) {
  return glyph.is_unmapped || (glyph.code >= 0xE000 && is_in_categories(glyph.code, U_GC_CO_MASK));
}

bool has_wrong_shapes(const Samples& samples) {
  size_t judged = 0;
  size_t misfits = 0;
  for (const Shape& shape : kShapes) {
    std::vector<float> tops;
    for (const Glyph* glyph : samples) {
      if (std::isnan(glyph->ink_top) ||
          shape.characters.find(glyph->code) == std::u32string_view::npos)
        continue;
      ++judged;
      if (glyph->ink_top < shape.least_top || glyph->ink_top > shape.most_top ||
          glyph->ink_bottom < shape.least_bottom || glyph->ink_bottom > shape.most_bottom) {
        ++misfits;
      } else if (shape.is_level) {
        tops.push_back(glyph->ink_top);
      }
    }
    std::ranges::sort(tops);
    misfits += std::ranges::count_if(
        tops, [&](float top) { return std::abs(top - tops[tops.size() / 2]) > kLevelTolerance; });
  }
  for (const Glyph* glyph : samples) {
    if (!is_wide(glyph->code) || !is_letter(glyph->code) || std::isnan(glyph->ink_top)) continue;
    ++judged;
    const float width = (glyph->end - glyph->begin) / glyph->size;
    if (width < 0.75F && width > 0 && glyph->ink_top < 0.6F) ++misfits;
  }
  return misfits >= kLeastMisfits &&
         static_cast<float>(misfits) >= kBrokenShare * static_cast<float>(judged);
}

bool is_mostly_unknown(const Samples& samples, bool spells_a_word) {
  const size_t unknown =
      std::ranges::count_if(samples, [](const Glyph* glyph) { return is_unknown(*glyph); });
  return (spells_a_word || unknown > kMostSymbols) && 2 * unknown > samples.size();
}

// Too few shapes do not bear a guess out.
bool is_unproven(const Samples& samples) {
  return samples.size() < kMostSymbols && std::ranges::any_of(samples, &Glyph::is_guessed);
}

}  // namespace

bool is_broken(std::span<const Glyph> line) {
  size_t unknown_in_a_row = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i].is_unreadable && !line[i].is_space()) return true;
    unknown_in_a_row = is_unknown(line[i]) && !line[i].is_hidden ? unknown_in_a_row + 1 : 0;
    if (unknown_in_a_row == 0) continue;
    // As a rule, a ligature.
    const auto is_in_word_with = [&](size_t other) {
      return other < line.size() && line[other].font == line[i].font && line[i].is_unmapped &&
             (is_letter(line[other].code) || is_in_categories(line[other].code, U_GC_ND_MASK));
    };
    if (unknown_in_a_row > 2 || is_in_word_with(i - 1) || is_in_word_with(i + 1)) return true;
  }
  return false;
}

void mark_broken_fonts(PageGlyphs& page) {
  std::vector<Samples> samples(page.fonts.size());
  std::unordered_set<uint64_t> seen;
  for (const Glyph& glyph : page.glyphs) {
    if (glyph.is_hidden || glyph.is_space()) continue;
    // A broken table may give many glyphs one character, but their inks differ.
    const auto ink = std::isnan(glyph.ink_top)
                         ? 0
                         : std::lrint(16 * glyph.ink_top) * 32 + std::lrint(16 * glyph.ink_bottom);
    if (seen.insert(uint64_t{glyph.font} << 40 | uint64_t{glyph.code} << 16 | (ink & 0xFFFF))
            .second) {
      samples[glyph.font].push_back(&glyph);
    }
  }
  std::vector<bool> spells_a_word(samples.size());
  for (size_t i = 1; i < page.glyphs.size(); ++i) {
    const Glyph& left = page.glyphs[i - 1];
    const Glyph& right = page.glyphs[i];
    if (left.is_unmapped && right.is_unmapped && left.font == right.font &&
        left.baseline == right.baseline && std::abs(right.begin - left.end) < left.size / 10) {
      spells_a_word[left.font] = true;
    }
  }
  std::vector<bool> is_font_broken;
  is_font_broken.reserve(samples.size());
  for (const Samples& font : samples)
    is_font_broken.push_back(is_mostly_unknown(font, spells_a_word[is_font_broken.size()]) ||
                             is_unproven(font) || has_wrong_shapes(font));
  for (Glyph& glyph : page.glyphs) {
    if (is_font_broken[glyph.font] && !glyph.is_hidden) glyph.is_unreadable = true;
  }
}

}  // namespace ocrc::sdk
