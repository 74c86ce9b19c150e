#include "runtime/ocr/page_turn.h"

#include <array>

namespace ocrc::runtime {
namespace {

constexpr float kLegible = 0.5F;
constexpr size_t kTrialCharacters = 8;
// A line of under this many heights may have been taken to run across its true direction.
constexpr float kShortLine = 3;
// By how much such a line must read better as it is, to stay out of line with its page.
constexpr float kDissent = 0.1F;

// One character says nothing: the tall box of an upright 1 is read downwards.
bool shows_direction(const Line& line) {
  return line.reading.seen_count > 1 && line.reading.legibility >= kLegible;
}

int main_direction(Span<const Line> lines) {
  std::array<float, 4> votes{};
  for (const Line& line : lines) {
    if (shows_direction(line)) votes[line.box.direction()] += line.box.aspect();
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
    OCRC_TRY(place_glyphs(text, characters, line.box.aspect(), stretches_));
    all += characters.size();
    for (size_t i = 0; i < characters.size(); ++i) {
      if (!is_square(characters[i].text_in(text)) || ++square > kTrialCharacters) continue;
      const Quad glyph = line.box.slice(stretches_[i].begin, stretches_[i].end);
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

Status TurnFinder::align_short_lines(Recognizer& recognizer, Span<Line> lines, int turn) {
  trials_.clear();
  retried_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const int quarters = (turn - lines[i].box.direction() + 4) % 4;
    if (quarters == 0 || lines[i].box.aspect() >= kShortLine) continue;
    if (turn == 0 && lines[i].reading.seen_count > 1) continue;  // a short column or stamp
    OCRC_TRY(trials_.push({lines[i].picture, lines[i].box.turned(quarters), {}}));
    OCRC_TRY(retried_.push(i));
  }
  OCRC_TRY(recognizer.read(trials_));
  for (size_t i = 0; i < trials_.size(); ++i) {
    Line& line = lines[retried_[i]];
    if (line.reading.legibility - trials_[i].reading.legibility <= kDissent) line = trials_[i];
  }
  return OCRC_OK;
}

Status TurnFinder::find(Recognizer& recognizer, Span<Line> lines, int& turn) {
  turn = main_direction(lines.view());
  bool columns = false;
  if (turn != 0) OCRC_TRY(test_for_columns(recognizer, lines.view(), turn, columns));
  if (columns) --turn;
  return align_short_lines(recognizer, lines, turn);
}

}  // namespace ocrc::runtime
