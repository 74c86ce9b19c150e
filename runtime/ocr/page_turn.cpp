#include "runtime/ocr/page_turn.h"

#include <array>

namespace ocrc::runtime {
namespace {

constexpr float kLegible = 0.5F;
constexpr size_t kTrialCharacters = 8;

// One character says nothing: the tall box of an upright 1 is read downwards.
bool shows_direction(const Line& line) {
  return line.reading.seen_count > 1 && line.reading.legibility >= kLegible;
}

int main_direction(Span<const Line> lines) {
  std::array<float, 4> votes{};
  for (const Line& line : lines) {
    if (shows_direction(line)) votes[line.box.direction()] += line.aspect();
  }
  return winning_quadrant(votes);
}

}  // namespace

// REC reads a column of Chinese as well as it reads a row, so neither the boxes nor the text tell
// columns from a turned page. Single characters do: cut out as a column would hold them, those of a
// turned page lie on the side that REC was never taught.
Status TurnFinder::test_for_columns(Recognizer& recognizer, Span<const Line> lines, int direction,
                                    bool& columns) {
  const Transcript& transcript = recognizer.transcript();
  trials_.clear();
  expected_.clear();
  size_t square = 0;
  size_t all = 0;
  for (const Line& line : lines) {
    if (!shows_direction(line) || line.box.direction() != direction) continue;
    const std::string_view text = transcript.text_of(line.reading);
    const Span<const Character> characters = transcript.characters_of(line.reading);
    OCRC_TRY(place_glyphs(text, characters, line.aspect(), stretches_));
    all += characters.size();
    for (size_t i = 0; i < characters.size(); ++i) {
      if (!is_square(characters[i].text_in(text)) || ++square > kTrialCharacters) continue;
      const Quad glyph = line.slice(stretches_[i].begin, stretches_[i].end);
      if (length(glyph.across()) < 1) continue;
      OCRC_TRY(trials_.push({line.picture, glyph.turned(3), {}}));
      OCRC_TRY(expected_.push(
          {line.reading.text_offset + characters[i].text_offset, characters[i].text_size}));
    }
  }
  columns = false;
  if (2 * square <= all) return OCRC_OK;
  OCRC_TRY(recognizer.read(trials_));
  size_t same = 0;
  for (size_t i = 0; i < trials_.size(); ++i) {
    if (transcript.text_of(trials_[i].reading) == transcript.text_of(expected_[i])) ++same;
  }
  columns = 2 * same >= trials_.size();
  return OCRC_OK;
}

Status TurnFinder::find(Recognizer& recognizer, Span<const Line> lines, int& turn) {
  turn = main_direction(lines);
  bool columns = false;
  if (turn != 0) OCRC_TRY(test_for_columns(recognizer, lines, turn, columns));
  if (columns) --turn;
  return OCRC_OK;
}

}  // namespace ocrc::runtime
