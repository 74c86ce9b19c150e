#include "runtime/ocr/misreading.h"

#include "runtime/ocr/order/unicode.h"

namespace ocrc::runtime {
namespace {

// In the line's heights. Neighbours lie closer than this, unless REC has passed over letters.
constexpr float kWidestGap = 1.5F;
// What a line that REC can read may gather all the same: a short one, and a long one.
constexpr float kLeastUsualDoubt = 0.25F;
constexpr float kMostUsualDoubt = 0.6F;
constexpr float kUsualDoubtOfAHeight = 0.03F;
// REC is sure of the accents that it knows, also where it has lost the others.
constexpr float kAccentDoubt = 0.65F;

}  // namespace

Misreading misreading_of(const Line& line, const Transcript& transcript) {
  const std::string_view text = transcript.text_of(line.reading);
  const float length = line.aspect();
  Misreading found{-std::min(kLeastUsualDoubt + kUsualDoubtOfAHeight * length, kMostUsualDoubt), 0,
                   false};
  float plainest = 0;
  const auto add = [&](float doubt, float place) {
    if (doubt <= 0) return;
    found.doubt += doubt;
    if (doubt > plainest) found.place = place;
    plainest = std::max(plainest, doubt);
  };
  float before = 0;
  const auto reach = [&](float place) {
    add(place - before - kWidestGap, (place + before) / 2);
    before = place;
  };
  for (const Character& character : transcript.characters_of(line.reading)) {
    if (character.is_space(text)) continue;
    reach(character.middle * length);
    size_t at = 0;
    const char32_t code = next_code_point(character.text_in(text), at);
    const bool has_accent = code >= 0xC0 && code < 0x2000;
    found.has_accents = found.has_accents || has_accent;
    add(1 - character.score + (has_accent ? kAccentDoubt : 0), before);
  }
  reach(length);
  if (line.reading.seen_count == 0) found.doubt += 1;
  return found;
}

}  // namespace ocrc::runtime
