#include "runtime/ocr/rivals.h"

#include "runtime/ocr/glyphs.h"

namespace ocrc::runtime {
namespace {

// A line of under this many heights may have been taken to run across its true direction.
constexpr float kShortLine = 3;
// By how much a line must read better to run against its page.
constexpr float kDissent = 0.1F;
// Labels on charts and drawings mostly run upwards.
constexpr float kUpwardFavour = 0.01F;
constexpr float kTurnedOver = 0.8F;  // a line that is less legible may be upside down
constexpr float kLegible = 0.7F;
constexpr float kLeastTurnedLength = 2;
constexpr float kLeastTurnedLegibility = 0.85F;

constexpr float kSure = 0.97F;
constexpr uint32_t kLeastCharacters = 3;
// REC drops letters that get under this many steps each. Such a line is cropped closer, which
// magnifies it; any other doubtful one is tried narrower, which closes up broken strokes.
constexpr float kCrowdedPitch = 2;
constexpr float kCloserCrop = 0.8F;
constexpr float kNarrower = 0.75F;
// Wider, for a line whose ink has a glyph or two more than was read, and for a run of one sign.
constexpr uint32_t kMostMissed = 2;
constexpr float kWider = 1.25F;
constexpr uint32_t kLongRun = 4;
constexpr float kSureRun = 0.98F;
constexpr float kWidest = 1.6F;

float gain(Span<const Line> holder, Span<Line> rival) {
  return rival[0].reading.legibility - holder[0].reading.legibility;
}

float judge_in_line(Span<const Line> holder, Span<Line> rival, const Transcript& /*transcript*/) {
  const bool is_new = holder[0].reading.legibility < kHardlyRead;
  return is_new ? rival[0].reading.legibility - kLegible : gain(holder, rival) + kDissent;
}

float judge_upward(Span<const Line> holder, Span<Line> rival, const Transcript& transcript) {
  const Reading& down = holder[0].reading;
  if (rival[0].reading.seen_count < 2) return 0;
  // REC reads a column of Chinese downwards, whatever lies beside it.
  if (is_mostly_square(transcript, down) && down.legibility > kLeastTurnedLegibility)
    return gain(holder, rival) - kDissent;
  const float characters =
      static_cast<float>(std::max({down.seen_count, rival[0].reading.seen_count, 1U}));
  return (gain(holder, rival) + (rival[0].reading.uprightness - down.uprightness) / characters) /
             2 +
         kUpwardFavour;
}

float judge_turned_over(Span<const Line> holder, Span<Line> rival,
                        const Transcript& /*transcript*/) {
  const Reading& turned = rival[0].reading;
  if (turned.legibility < kLeastTurnedLegibility || turned.seen_count < 3 ||
      turned.uprightness <= std::max(holder[0].reading.uprightness, 0.0F))
    return 0;
  return gain(holder, rival) - kDissent;
}

float judge_size(Span<const Line> holder, Span<Line> rival, const Transcript& /*transcript*/) {
  rival[0].box = holder[0].box;
  if (rival[0].reading.seen_count < holder[0].reading.seen_count) return 0;
  return Tally(rival.view()).worth(kLegible) - Tally(holder).worth(kLegible);
}

// REC is no less sure of a run for having lost some of it, and seldom adds any.
float judge_run(Span<const Line> holder, Span<Line> rival, const Transcript& /*transcript*/) {
  const Reading& before = holder[0].reading;
  const Reading& after = rival[0].reading;
  if (after.changes > before.changes || after.legibility < before.legibility - kDissent) return 0;
  return static_cast<float>(after.seen_count) - static_cast<float>(before.seen_count);
}

Line resized(const Line& line, float stretch, float height) {
  Line rival = line.turned(0);
  rival.box = Quad::around(line.box.centre(), line.box.across(), line.box.down() * height);
  rival.stretch = stretch;
  return rival;
}

}  // namespace

Status propose_turns(Span<const Line> lines, int turn, Contests& contests) {
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const Line& line = lines[i];
    const int quarters = (turn - line.box.direction() + 4) % 4;
    const bool is_short = line.aspect() < kShortLine;
    const bool is_word = line.reading.seen_count > 1;
    const bool may_be_over =
        line.reading.legibility < kTurnedOver && line.aspect() >= kLeastTurnedLength;
    if (quarters == 0 && !may_be_over) continue;
    OCRC_TRY(contests.open());
    OCRC_TRY(contests.add_holder(i));
    if (quarters == 0) {
      OCRC_TRY(contests.add_rival(judge_turned_over, line.turned(2)));
      continue;
    }
    // The tall box of an upright 1 is read downwards. With more in it, it is a column or a stamp.
    if (quarters == 2 || (is_short && (turn != 0 || !is_word))) {
      OCRC_TRY(contests.add_rival(judge_in_line, line.turned(quarters)));
    }
    if (quarters % 2 == 1 && (is_word || !is_short)) {
      OCRC_TRY(contests.add_rival(judge_upward, line.turned(2), true));
    }
  }
  return OCRC_OK;
}

Status propose_sizes(Span<const Line> lines, const Transcript& transcript, Contests& contests) {
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const Line& line = lines[i];
    const Reading& reading = line.reading;
    const bool has_run = reading.longest_run >= kLongRun && reading.legibility < kSureRun;
    const bool lacks_glyphs = line.glyphs > reading.seen_count &&
                              line.glyphs <= reading.seen_count + kMostMissed &&
                              !is_mostly_square(transcript, reading);
    const bool is_doubtful = reading.legibility < kSure && reading.seen_count >= kLeastCharacters &&
                             !is_mostly_square(transcript, reading);
    if (reading.legibility < kHardlyRead || !(has_run || lacks_glyphs || is_doubtful)) continue;
    OCRC_TRY(contests.open());
    OCRC_TRY(contests.add_holder(i));
    if (has_run) OCRC_TRY(contests.add_rival(judge_run, resized(line, kWidest, 1)));
    if (lacks_glyphs) OCRC_TRY(contests.add_rival(judge_size, resized(line, kWider, 1)));
    if (!is_doubtful) continue;
    OCRC_TRY(contests.add_rival(judge_size, reading.pitch < kCrowdedPitch
                                                ? resized(line, 1, kCloserCrop)
                                                : resized(line, kNarrower, 1)));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
