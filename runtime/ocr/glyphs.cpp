#include "runtime/ocr/glyphs.h"

#include <algorithm>
#include <cstring>

#include "runtime/ocr/order/unicode.h"

namespace ocrc::runtime {
namespace {

// An em, as a fraction of a box's height. Where there are characters to measure, it counts for as
// much as kGuessWeight ems of them.
constexpr float kUsualEm = 0.8F;
constexpr float kGuessWeight = 0.5F;
// Characters more than this many times their usual distance apart do not touch.
constexpr float kMostSpread = 1.7F;

// In ems, as in a typical proportional font.
float usual_width(std::string_view character) {
  if (character.size() != 1) return is_square(character) ? 1 : 0.6F;
  const char byte = character[0];
  if (std::strchr(" !'(),-./:;I[]fijlrt|", byte) != nullptr) return 0.33F;
  if (std::strchr("%@MWmw", byte) != nullptr) return 0.9F;
  return byte >= 'A' && byte <= 'Z' ? 0.68F : 0.58F;
}

}  // namespace

bool is_square(std::string_view character) {
  size_t at = 0;
  return !character.empty() && is_cjk(next_code_point(character, at));
}

uint32_t count_square(const Transcript& transcript, const Reading& reading) {
  uint32_t square = 0;
  for (const Character& character : transcript.characters_of(reading)) {
    if (is_square(character.text_in(transcript.text_of(reading)))) ++square;
  }
  return square;
}

Status place_glyphs(std::string_view text, Span<const Character> characters, float aspect,
                    Vector<Stretch>& stretches) {
  OCRC_TRY(stretches.resize(characters.size()));
  const auto is_space = [&](size_t i) { return characters[i].is_space(text); };
  const auto half_width = [&](size_t i) { return usual_width(characters[i].text_in(text)) / 2; };

  float measured = kGuessWeight * kUsualEm / aspect;
  float ems = kGuessWeight;
  for (size_t i = 1; i < characters.size(); ++i) {
    if (is_space(i - 1) || is_space(i)) continue;
    measured += characters[i].middle - characters[i - 1].middle;
    ems += half_width(i - 1) + half_width(i);
  }
  const float em = measured / ems;

  for (size_t i = 0, before = 0; i < characters.size(); ++i) {
    const float middle = std::min(characters[i].middle, 1.0F);
    const float reach = half_width(i) * em;
    stretches[i] = {std::max(middle - reach, 0.0F), std::min(middle + reach, 1.0F)};
    if (i == 0 || is_space(i)) continue;
    // Neighbours share what lies between their middles, in proportion to their widths.
    const float middle_before = std::min(characters[before].middle, 1.0F);
    const float reach_before = half_width(before) * em;
    const float spread = (middle - middle_before) / (reach_before + reach);
    if (spread < (before + 1 == i ? kMostSpread : 1)) {
      stretches[before].end = stretches[i].begin = middle_before + reach_before * spread;
    }
    before = i;
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
