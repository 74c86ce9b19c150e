#include "runtime/ocr/look_alikes.h"

#include "runtime/ocr/glyphs.h"

namespace ocrc::runtime {
namespace {

constexpr float kSure = 0.9F;
constexpr uint32_t kLeastPattern = 5;
constexpr uint32_t kLongPattern = 12;
constexpr size_t kLeastNumbers = 12;
constexpr float kQuiteSure = 0.97F;

// Windows, tiles and holes read as these, but never quite surely.
bool is_pattern(const Reading& reading, const Transcript& transcript, float sure) {
  if (reading.seen_count < kLeastPattern || reading.legibility >= sure) return false;
  const std::string_view text = transcript.text_of(reading);
  uint32_t boxes = 0;
  for (const Character& character : transcript.characters_of(reading)) {
    boxes +=
        std::string_view("0OoDQ口□■日 ").find(character.text_in(text)) != std::string_view::npos
            ? 1
            : 0;
  }
  return 5 * boxes > 4 * reading.character_count;
}

}  // namespace

Status favour_zeros(Span<Line> lines, Span<Line> rivals, const Alphabet& alphabet,
                    Transcript& transcript) {
  size_t numbers = 0;
  for (const Line& line : lines) {
    const std::string_view text = transcript.text_of(line.reading);
    numbers += !text.empty() && text.find_first_not_of("0123456789,. ") == std::string_view::npos;
  }
  if (numbers < kLeastNumbers || 2 * numbers < lines.size() || !alphabet.permits("0"))
    return OCRC_OK;
  for (const Span<Line>& group : {lines, rivals}) {
    for (Line& line : group) {
      const std::string_view text = transcript.text_of(line.reading);
      const float legibility = line.reading.legibility;
      if ((text != "0" && text != "O" && text != "o") || legibility >= kQuiteSure) continue;
      OCRC_TRY(spell("0", 1, transcript, line.reading));
      transcript.characters.back().score = line.reading.score = line.reading.legibility =
          std::min(2 * legibility, kQuiteSure);
    }
  }
  return OCRC_OK;
}

Status weigh_look_alikes(Span<Line> lines, const Alphabet& alphabet, Transcript& transcript) {
  uint32_t square = 0;
  uint32_t other = 0;
  for (const Line& line : lines) {
    if (line.reading.seen_count < 2 || line.reading.legibility < kSure ||
        is_pattern(line.reading, transcript, kQuiteSure))
      continue;
    ++(is_mostly_square(transcript, line.reading) ? square : other);
  }
  const bool has_no_cjk = square == 0 && other >= 3;
  for (Line& line : lines) {
    const std::string_view text = transcript.text_of(line.reading);
    const bool is_long_and_alone = square + other == 0 && line.reading.seen_count >= kLongPattern;
    if (has_no_cjk && text == "十" && alphabet.permits("+")) {
      const float score = line.reading.score;
      OCRC_TRY(spell("+", 1, transcript, line.reading));
      line.reading.score = score;
    } else if (is_pattern(line.reading, transcript, is_long_and_alone ? kQuiteSure : kSure) ||
               (has_no_cjk && line.reading.legibility < kSure &&
                is_mostly_square(transcript, line.reading))) {
      line.drop();
    }
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
