#include "runtime/ocr/ink/refit.h"

#include <algorithm>

#include "runtime/ocr/glyphs.h"

namespace ocrc::runtime {
namespace {

// In heights of the text.
constexpr float kMargin = 0.3F;
constexpr float kLeastHeight = 0.9F;
constexpr float kPadding = 0.35F;
constexpr float kLetterGap = 0.1F;
constexpr float kWordGap = 0.6F;
constexpr float kLeastGlyph = 0.45F;
constexpr float kMostDashShift = 0.3F;
constexpr float kLongestHyphen = 0.6F;
constexpr float kLongestEnDash = 1.1F;
constexpr float kLeastLying = 1.3F;
constexpr float kLeastDropCap = 1.8F;
constexpr float kMostDropCap = 9;
constexpr float kDropCapReach = 1.5F;
constexpr uint32_t kLeastProse = 8;  // characters

constexpr float kAxisError = 0.004F;  // radians
constexpr float kLeastDashFill = 0.45F;
constexpr float kMended = 0.85F;
constexpr float kMendedProse = 0.96F;
constexpr float kLegible = 0.7F;
constexpr float kSureStray = 0.9F;
constexpr float kSure = 0.97F;
constexpr size_t kLeastTableLines = 4;

uint32_t letters_and_digits(Span<const Line> lines, const Transcript& transcript) {
  uint32_t count = 0;
  for (const Line& line : lines) {
    if (line.is_dropped()) continue;
    const std::string_view text = transcript.text_of(line.reading);
    for (const Character& character : transcript.characters_of(line.reading)) {
      const char byte = text[character.text_offset];
      count += is_ascii_letter(byte) || (byte >= '0' && byte <= '9') ||
                       is_square(character.text_in(text))
                   ? 1
                   : 0;
    }
  }
  return count;
}

uint32_t runs_of_letters(Span<const Line> lines, const Transcript& transcript) {
  uint32_t count = 0;
  for (const Line& line : lines) {
    char before = ' ';
    for (const char byte : transcript.text_of(line.reading)) {
      count += is_ascii_letter(byte) && !is_ascii_letter(before) ? 1 : 0;
      before = byte;
    }
  }
  return count;
}

// In a fax, the stem of a letter may pass for a rule. The pieces then read well, but make no words.
bool breaks_words(Span<const Line> holders, Span<const Line> rival, const Transcript& transcript) {
  const auto is_sure_prose = [](const Line& line) {
    return line.reading.seen_count >= kLeastProse && line.reading.legibility >= kSure;
  };
  return std::any_of(holders.begin(), holders.end(), is_sure_prose) &&
         runs_of_letters(rival, transcript) > runs_of_letters(holders, transcript);
}

// Specks, ticks and boxes read as all sorts of things, and seldom surely as these.
float judge_stray(Span<const Line> /*holders*/, Span<Line> rival, const Transcript& transcript) {
  const Reading& reading = rival[0].reading;
  const std::string_view text = transcript.text_of(reading);
  const bool is_known =
      text.find_first_of("0123456789{}[]()+-*%$&?=<>") != std::string_view::npos ||
      text.substr(0, 2) == std::string_view("–", 2) || reading.seen_count >= 2;
  return is_known ? reading.legibility - (text == "{" || text == "}" ? kLegible : kSureStray) : 0;
}

float judge_refit(Span<const Line> holders, Span<Line> rival, const Transcript& transcript) {
  const Tally held(holders);
  // What hardly read at all is no more than a stray.
  if (held.legibility < kHardlyRead && rival.size() == 1)
    return judge_stray(holders, rival, transcript);
  if (rival.size() > holders.size()) return 0;
  for (Line& line : rival) {
    if (line.reading.legibility < kSureStray) line.drop();
  }
  const Tally tally(rival.view());
  return tally.characters == 0 ? 0 : tally.worth(kLegible) - held.worth(kLegible);
}

float judge_cells(Span<const Line> holders, Span<Line> rival, const Transcript& transcript) {
  constexpr float kSlack = 0.01F;
  if (breaks_words(holders, rival.view(), transcript)) return 0;
  const float merit = judge_refit(holders, rival, transcript);
  const Tally tally(rival.view());
  const Tally held(holders);
  // The rule itself may have been read.
  const bool are_cells =
      rival.size() > holders.size() &&
      tally.characters + static_cast<float>(rival.size()) > held.characters &&
      std::none_of(rival.begin(), rival.end(), [](const Line& line) { return line.is_dropped(); });
  return are_cells ? tally.legibility - held.legibility + kSlack : merit;
}

// Digits on their side, which DET has missed or taken for one letter.
float judge_lying(Span<const Line> holders, Span<Line> rival, const Transcript& /*transcript*/) {
  const Reading& reading = rival[0].reading;
  const float bar = std::max(kSureStray, Tally(holders).legibility);
  if (reading.seen_count < 2 || reading.legibility < bar) return 0;
  return reading.legibility - bar + reading.uprightness / 100 +
         (rival[0].box.direction() == 3 ? 0.06F : 0.05F);
}

// A leader, which REC has made something of.
float judge_nothing(Span<const Line> holders, Span<Line> rival, const Transcript& /*transcript*/) {
  rival[0].drop();
  return kLegible - Tally(holders).legibility;
}

// The ink shows that the holders are wrong, however well they read.
float judge_mending(Span<const Line> holders, Span<Line> rival, const Transcript& transcript) {
  if (breaks_words(holders, rival.view(), transcript)) return 0;
  const Tally tally(rival.view());
  const uint32_t before = letters_and_digits(holders, transcript);
  const uint32_t after = letters_and_digits(rival.view(), transcript);
  // Only doubtful letters can be ticks or dots, though a dash may read surely as 1.
  const bool keeps_text =
      Tally(holders).legibility < kSure ? 2 * after + 2 >= before : after >= before || before == 1;
  // Prose that reads well yields only to as good a reading.
  const bool is_prose = holders[0].reading.seen_count >= kLeastProse &&
                        holders[0].box.direction() == rival[0].box.direction();
  const float bar = std::min(Tally(holders).legibility, is_prose ? kMendedProse : kMended);
  return keeps_text && tally.legibility > kHardlyRead ? tally.legibility - bar : 0;
}

float judge_drop_cap(Span<const Line> holders, Span<Line> rival, const Transcript& transcript) {
  const Reading& joined = rival[0].reading;
  const Reading& rest = holders[0].reading;
  if (joined.seen_count != rest.seen_count + 1) return 0;
  const auto first = static_cast<uint8_t>(transcript.text_of(joined)[0]);
  return (first >= 'A' && first <= 'Z') || first >= 0x80
             ? joined.legibility - rest.legibility + 0.05F
             : 0;
}

}  // namespace

uint32_t Refitter::row_mate(const Phrase& phrase) const {
  const Ink& ink = setting_->ink;
  const float step = ink.text_height() / 2;
  for (int steps = 1, sides = 2; sides != 0; ++steps) {
    sides = 0;
    const float distance = static_cast<float>(steps) * step;
    for (const float x : {phrase.x.low - distance, phrase.x.high + distance}) {
      const Point point = ink.axes().to_picture({x, phrase.y.middle()});
      if (!ink.cover().holds(point)) continue;
      ++sides;
      const uint32_t line = ink.cover().line_at(point);
      if (line != kNone && setting_->lines[line].reading.legibility > kLegible &&
          suspects_.lines()[line].tallest > kLeastGlyph * ink.text_height() &&
          suspects_.lines()[line].y.size() < 2 * suspects_.lines()[line].tallest) {
        return line;
      }
    }
  }
  return kNone;
}

bool Refitter::is_in_picture(const Phrase& phrase) const {
  const Axes& axes = setting_->ink.axes();
  // Pictures come last.
  for (const ocrc_mark* mark = setting_->marks.end();
       mark != setting_->marks.begin() && (--mark)->kind == OCRC_MARK_PICTURE;) {
    const Point a = axes.from_picture({mark->box[0].x, mark->box[0].y}) -
                    Point{phrase.x.middle(), phrase.y.middle()};
    const Point b = axes.from_picture({mark->box[2].x, mark->box[2].y}) -
                    Point{phrase.x.middle(), phrase.y.middle()};
    if (a.x * b.x < 0 && a.y * b.y < 0) return true;
  }
  return false;
}

// Such as the rim of a sign, whose letters have been read already.
bool Refitter::shows_other_text(const Line& stray) const {
  for (const float along : {0.3F, 0.5F, 0.7F}) {
    const Quad slice = stray.box.slice(along, along);
    for (const float down : {0.15F, 0.5F, 0.85F}) {
      if (setting_->ink.cover().is_in_text(between(slice.corners[0], slice.corners[3], down)))
        return true;
    }
  }
  return false;
}

// REC does not read a lone dash, but nothing else has its shape, halfway up a row of text.
Status Refitter::fit_dashes(const Phrase& phrase, uint32_t mate, Line& line) const {
  const Ink& ink = setting_->ink;
  // The edge of a tilted board has the shape too.
  if (mate == kNone || setting_->lines.size() < kLeastTableLines ||
      phrase.y.size() > kLeastGlyph * suspects_.lines()[mate].tallest)
    return OCRC_OK;
  const LineInk& row = suspects_.lines()[mate];
  const float height = std::clamp(row.tallest, 0.8F * ink.text_height(), 1.1F * ink.text_height());
  float width = 0;
  for (const Ranked& member : phrase_finder_.members(phrase)) {
    const Scrap& scrap = suspects_.scraps()[member.index];
    if (!is_dash(scrap.x, scrap.y, height) ||
        scrap.area < kLeastDashFill * scrap.x.size() * scrap.y.size())
      return OCRC_OK;
    width = scrap.x.size();
  }
  const float slack = kAxisError * std::abs(row.x.middle() - phrase.x.middle());
  if (!row.y.grown(std::min(slack, row.tallest / 4) - (0.5F - kMostDashShift) * row.tallest)
           .holds(phrase.y.middle()))
    return OCRC_OK;
  const Alphabet& alphabet = *setting_->recognizer.setup().alphabet;
  const char* dash = width < kLongestHyphen * height   ? "-"
                     : width < kLongestEnDash * height ? "–"
                                                       : "—";
  if (!alphabet.permits(dash)) dash = "-";
  if (!alphabet.permits(dash)) return OCRC_OK;
  line.picture = &ink.picture();
  line.box = ink.axes().quad(
      phrase.x.grown(kPadding * height),
      Interval{phrase.y.middle(), phrase.y.middle()}.grown((0.5F + kMargin) * height));
  return spell(dash, phrase.count, setting_->recognizer.transcript(), line.reading);
}

// `width` is in the picture's pixels. A segment with no breadth of its own repeats one column.
Status Refitter::add_segment(Line& line, Interval x, Interval y, float width) const {
  if (!takes_ribs(*setting_->recognizer.setup().rec->spec)) return OCRC_OK;
  const Quad quad = setting_->ink.axes().quad(x, y);
  const Point* corners = quad.corners;
  return line.path.add(setting_->segments, {corners[0], corners[3]}, {corners[1], corners[2]},
                       width / y.size());
}

// REC sees the ink between margins of bare paper, whatever lies beside it on the page.
Status Refitter::fit_text(const Phrase& phrase, Line& line) const {
  const Ink& ink = setting_->ink;
  if (phrase.y.size() < kLeastGlyph * ink.text_height()) return OCRC_OK;
  const float height = std::max(phrase.y.size(), kLeastHeight * ink.text_height());
  const Interval y = phrase.y.grown((height - phrase.y.size()) / 2 + kMargin * height);
  line.picture = &ink.picture();
  line.box = ink.axes().quad(phrase.x.grown(kPadding * height), y);
  const float halo = 1.5F * ink.map().step();
  const auto add_gap = [&](float x, float width) { return add_segment(line, {x, x}, y, width); };
  OCRC_TRY(add_gap(phrase.x.low - halo, kPadding * height));
  Interval glyph;
  const auto add_glyph = [&] {
    return add_segment(line, glyph.grown(halo), y, glyph.size() + 2 * halo);
  };
  for (const Ranked& member : phrase_finder_.members(phrase)) {
    const Interval next = suspects_.scraps()[member.index].x;
    if (phrase.word_pitch != 0 && glyph.size() > 0 &&
        next.low > glyph.high + 2 * halo + kLetterGap * height) {
      OCRC_TRY(add_glyph());
      const bool ends_word = next.middle() - glyph.middle() > phrase.word_pitch;
      OCRC_TRY(add_gap(glyph.high + halo, ends_word
                                              ? kWordGap * height
                                              : std::max(kLetterGap * height - 2 * halo, 0.0F)));
      glyph = {};
    }
    glyph.include(next);
  }
  OCRC_TRY(add_glyph());
  return add_gap(phrase.x.high + halo, kPadding * height);
}

Status Refitter::propose_group(Span<const Ranked> phrases, Span<const Ranked> holders) {
  Suspicion suspicion = Suspicion::kNone;
  for (const Ranked& holder : holders)
    suspicion = std::max(suspicion, suspects_.lines()[holder.index].suspicion);
  fitted_.clear();
  for (const Ranked& entry : phrases) {
    const Phrase& phrase = phrase_finder_.phrases()[entry.index];
    if (phrase.word_pitch != 0 && !holders.empty()) suspicion = Suspicion::kWrong;
    if (holders.empty() && is_in_picture(phrase)) continue;
    Line line{};
    if ((phrases.size() == 1 || suspicion == Suspicion::kWrong) && phrase.count <= 2 &&
        phrase.y.size() < kLeastGlyph * setting_->ink.text_height())
      OCRC_TRY(fit_dashes(phrase, row_mate(phrase), line));
    if (line.is_dropped()) OCRC_TRY(fit_text(phrase, line));
    if (!line.is_dropped() && !(holders.empty() && shows_other_text(line)))
      OCRC_TRY(fitted_.push(line));
  }
  if (fitted_.empty() || suspicion == Suspicion::kPossible || suspicion == Suspicion::kEmpty)
    return OCRC_OK;
  Contests& contests = setting_->contests;
  OCRC_TRY(contests.open());
  for (const Ranked& holder : holders) OCRC_TRY(contests.add_holder(holder.index));
  if (const Phrase& phrase = phrase_finder_.phrases()[phrases[0].index];
      phrases.size() == 1 && phrase.count > 1 &&
      phrase.y.size() > kLeastLying * std::max(phrase.x.size(), setting_->ink.text_height())) {
    const float margin = kMargin * phrase.x.size();
    const Line lying = {&setting_->ink.picture(),
                        setting_->ink.axes().quad(phrase.x.grown(margin), phrase.y.grown(margin)),
                        {}};
    OCRC_TRY(contests.add_rival(judge_lying, lying.turned(1)));
    OCRC_TRY(contests.add_rival(judge_lying, lying.turned(3), true));
  }
  constexpr Judge kJudges[] = {judge_stray, nullptr,     nullptr,
                               judge_refit, judge_cells, judge_mending};  // by Suspicion
  OCRC_TRY(contests.add_rival(kJudges[static_cast<size_t>(suspicion)]));
  for (const Line& line : fitted_) OCRC_TRY(contests.add_line(line));
  return OCRC_OK;
}

// A large letter that has several lines to its right belongs to the first of them.
Status Refitter::propose_drop_cap(const Blob& blob) {
  const Ink& ink = setting_->ink;
  const Span<const Line> lines = setting_->lines;
  const float height = ink.text_height();
  if (blob.y.size() < kLeastDropCap * height || blob.y.size() > kMostDropCap * height ||
      blob.x.size() > 2 * blob.y.size() ||
      (blob.line != kNone && lines[blob.line].reading.seen_count > 1)) {
    return OCRC_OK;
  }
  const auto line_beside = [&](float y) {
    const uint32_t line =
        ink.cover().line_at(ink.axes().to_picture({blob.x.high + kDropCapReach * height, y}));
    const bool is_prose = line != kNone && lines[line].reading.seen_count >= kLeastProse &&
                          lines[line].path.count == 0 &&
                          suspects_.lines()[line].x.low > blob.x.middle();
    return is_prose ? line : kNone;
  };
  const uint32_t first = line_beside(blob.y.low + height / 2);
  const uint32_t last = line_beside(blob.y.high - height / 2);
  if (first == kNone || last == kNone || first == last) return OCRC_OK;
  const LineInk& rest = suspects_.lines()[first];
  const Interval y = rest.y.grown(kMargin * height);
  Line joined = {&ink.picture(),
                 ink.axes().quad(Interval{blob.x.low, rest.x.high}.grown(kPadding * height), y),
                 {}};
  const Interval cap_y = {blob.y.low - 0.25F * blob.y.size(), blob.y.high + 0.3F * blob.y.size()};
  const float edge = blob.x.low - 2 * ink.map().step();
  OCRC_TRY(add_segment(joined, {edge, edge}, cap_y, kPadding * blob.y.size()));
  OCRC_TRY(add_segment(joined, {edge, blob.x.high + 1}, cap_y, blob.x.high + 1 - edge));
  OCRC_TRY(add_segment(joined, {rest.x.low - 1, rest.x.high + kPadding * height}, y,
                       rest.x.size() + kPadding * height));
  if (joined.path.count == 0) return OCRC_OK;
  Contests& contests = setting_->contests;
  OCRC_TRY(contests.open());
  OCRC_TRY(contests.add_holder(first));
  if (blob.line != kNone) OCRC_TRY(contests.add_holder(blob.line));
  return contests.add_rival(judge_drop_cap, joined);
}

Status Refitter::propose(const Setting& setting) {
  setting_ = &setting;
  OCRC_TRY(phrase_finder_.find_walls(setting.ink));
  OCRC_TRY(
      suspects_.find(setting.ink, phrase_finder_, setting.lines, setting.recognizer.transcript()));
  for (const Blob& blob : setting.ink.blobs()) OCRC_TRY(propose_drop_cap(blob));
  OCRC_TRY(phrase_finder_.find(suspects_.scraps()));

  // Lines that share a phrase stand or fall together. A phrase with no line is a group of its own.
  const Span<LineInk> lines = suspects_.lines();
  for (const Scrap& scrap : suspects_.scraps()) {
    if (!scrap.is_leader || scrap.line == kNone) continue;
    LineInk& line = lines[scrap.line];
    line.suspicion = line.flat == line.count ? Suspicion::kEmpty : Suspicion::kWrong;
  }
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (lines[i].suspicion != Suspicion::kEmpty) continue;
    OCRC_TRY(setting.contests.open());
    OCRC_TRY(setting.contests.add_holder(i));
    OCRC_TRY(setting.contests.add_rival(judge_nothing, setting.lines[i]));
  }
  phrases_.clear();
  for (const Phrase& phrase : phrase_finder_.phrases()) {
    const auto index = static_cast<uint32_t>(phrases_.size());
    auto group = static_cast<uint32_t>(lines.size() + index);
    for (const Ranked& member : phrase_finder_.members(phrase)) {
      const uint32_t line = suspects_.scraps()[member.index].line;
      if (line == kNone) continue;
      if (group < lines.size()) unite(lines, group, line);
      group = line;
    }
    OCRC_TRY(phrases_.push({static_cast<float>(group), index}));
  }
  for (Ranked& phrase : phrases_) {
    if (const auto group = static_cast<uint32_t>(phrase.key); group < lines.size())
      phrase.key = static_cast<float>(root_of(lines, group));
  }
  holders_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (lines[i].suspicion != Suspicion::kNone)
      OCRC_TRY(holders_.push({static_cast<float>(root_of(lines, i)), i}));
  }
  sort_ranked(phrases_);
  sort_ranked(holders_);
  const auto group_in = [](const Vector<Ranked>& ranking, float group) {
    const Ranked* first = first_from(ranking.view(), group);
    return Span(first, static_cast<size_t>(first_from(ranking.view(), group + 1) - first));
  };
  for (size_t first = 0; first < phrases_.size();) {
    const Span<const Ranked> group = group_in(phrases_, phrases_[first].key);
    OCRC_TRY(propose_group(group, group_in(holders_, phrases_[first].key)));
    first += group.size();
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
