#include "runtime/ocr/ink/suspects.h"

#include <utility>

#include "runtime/ocr/glyphs.h"

namespace ocrc::runtime {
namespace {

// In heights of a capital letter.
constexpr float kLeastGlyph = 0.45F;
constexpr float kMostStray = 2.6F;
constexpr float kMostThickness = 6;  // strokes of larger text pass for paper
constexpr float kStrayReach = 0.8F;

// Upright rows have this much of a gap, over their height. Letters on their side have less.
constexpr float kLeastRowGap = 0.26F;
constexpr float kTwoRows = 2.1F;  // of the tallest blob
// The most of their span that spaced letters take up.
constexpr float kSpacedFill = 0.62F;
constexpr float kLeastSlanted = 2.5F;  // a shorter box slants by chance
constexpr float kRuleAsText = 0.7F;
constexpr uint32_t kLongText = 12;
constexpr float kSureInComb = 0.97F;
constexpr uint32_t kFewDots = 6;
constexpr uint32_t kShortText = 4;
constexpr float kSureShortText = 0.98F;
// A picture in which this many more blobs are strays than not is no page of print.
constexpr uint32_t kFewStrays = 400;

bool is_glyph(const Blob& blob, float text_height) {
  return blob.y.size() >= kLeastGlyph * text_height || is_dash(blob.x, blob.y, text_height);
}

bool is_mostly_letters(std::string_view text) {
  int balance = 0;
  for (const char byte : text) balance += is_ascii_letter(byte) ? 1 : byte == ' ' ? 0 : -1;
  return balance > 0;
}

bool starts_with_dot(std::string_view text) {
  return text.size() > 1 &&
         (text[0] == '.' || text.substr(0, 3) == "…" || text.substr(0, 2) == "·");
}

}  // namespace

bool is_dash(const Interval& x, const Interval& y, float text_height) {
  return x.size() >= std::max(1.45F * y.size(), 0.2F * text_height) &&
         x.size() <= 1.8F * text_height && y.size() <= 0.25F * text_height + 1;
}

Status Suspects::gather(const Ink& ink, const PhraseFinder& phrases, size_t line_count) {
  OCRC_TRY(lines_.assign(line_count, {}));
  OCRC_TRY(earlier_blobs_.resize(ink.blobs().size()));
  const float height = ink.text_height();
  strays_ = 0;
  for (uint32_t i = 0; i < ink.blobs().size(); ++i) {
    const Blob& blob = ink.blobs()[i];
    if (blob.line == kNone) {
      if (!is_glyph(blob, height) || blob.y.size() > kMostStray * height) continue;
      ++strays_;
      for (const float x :
           {blob.x.low - kStrayReach * height / 2, blob.x.high + kStrayReach * height / 2}) {
        const Point beside = ink.axes().to_picture({x, blob.y.middle()});
        if (ink.cover().is_in_text(beside)) lines_[ink.cover().line_at(beside)].has_stray = true;
      }
      continue;
    }
    LineInk& line = lines_[blob.line];
    line.x.include(blob.x);
    line.y.include(blob.y);
    line.tallest = std::max(line.tallest, blob.y.size());
    line.widths += blob.x.size();
    ++line.count;
    line.flat += blob.y.size() < kLeastGlyph * height ? 1 : 0;
    line.lying += blob.is_lying() ? 1 : 0;
    line.is_in_comb = line.is_in_comb || phrases.comb_of(blob) != kNone;
    earlier_blobs_[i] = std::exchange(line.last_blob, i);
  }
  return OCRC_OK;
}

Status Suspects::has_rows(const Ink& ink, const LineInk& line, bool& rows) {
  downwards_.clear();
  for (uint32_t i = line.last_blob; i != kNone; i = earlier_blobs_[i])
    OCRC_TRY(downwards_.push({ink.blobs()[i].y.low, i}));
  sort_ranked(downwards_);
  gaps_.clear();
  Interval row;
  for (const Ranked& next : downwards_) {
    if (next.key > row.high && row.size() > 0) {
      OCRC_TRY(gaps_.push({(next.key - row.high) / line.tallest, 0}));
      row = {};
    }
    row.include(ink.blobs()[next.index].y);
  }
  rows = quantile(gaps_, 0.4F) >= kLeastRowGap;
  return OCRC_OK;
}

Status Suspects::find(const Ink& ink, const PhraseFinder& phrases, Span<const Line> lines,
                      const Transcript& transcript) {
  OCRC_TRY(gather(ink, phrases, lines.size()));
  const float height = ink.text_height();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const Line& line = lines[i];
    const Reading& reading = line.reading;
    const std::string_view text = transcript.text_of(reading);
    LineInk& own = lines_[i];
    own.parent = i;
    const Point way = ink.axes().from_picture(line.box.across());
    const int quarters = quadrant_of(way);
    const bool is_one = reading.seen_count <= 1 || own.count == 1;
    const bool is_slanted =
        std::min(std::abs(way.x), std::abs(way.y)) > length(line.box.down()) / 3;
    const float thickness = std::min(length(way), length(line.box.down()));
    if (own.count == 0 && thickness < height && reading.legibility < kRuleAsText)
      own.suspicion = Suspicion::kEmpty;
    if (own.count == 0 || thickness > kMostThickness * height) continue;
    // Digits that stand on a rule can look like a comb, but they are closer than a comb's.
    const bool is_dense_print = reading.seen_count >= kLongText &&
                                reading.legibility >= kSureInComb &&
                                own.widths >= kSpacedFill * own.x.size();
    if (own.is_in_comb && !is_dense_print) own.suspicion = Suspicion::kWrong;
    if (own.is_in_comb || line.path.count != 0 || (is_slanted && line.aspect() > kLeastSlanted))
      continue;
    bool rows = false;
    if (own.y.size() > kTwoRows * own.tallest && (quarters == 0 || 2 * own.lying < own.count) &&
        (is_one || reading.legibility < kRuleAsText ||
         count_square(transcript, reading) * 4 < reading.character_count))
      OCRC_TRY(has_rows(ink, own, rows));
    if (!rows && quarters != 0 && (!is_one || own.y.size() > kMostStray * height)) continue;
    if (rows || own.flat == own.count || (own.flat == 0 && starts_with_dot(text))) {
      own.suspicion =
          own.flat == own.count && own.count > 2 ? Suspicion::kPossible : Suspicion::kWrong;
    } else if (phrases.has_wall(own.x, own.y.middle())) {
      own.suspicion = Suspicion::kWalled;
    } else if ((reading.seen_count <= kShortText && reading.legibility < kSureShortText) ||
               own.has_stray) {
      own.suspicion = Suspicion::kDoubtful;
    } else if (is_one || starts_with_dot(text) || own.flat > std::max(kFewDots, own.count / 2) ||
               (own.widths < kSpacedFill * own.x.size() && is_mostly_letters(text))) {
      own.suspicion = Suspicion::kPossible;
    }
  }

  scraps_.clear();
  const bool takes_strays = !lines.empty() && lines.size() < kMostCoveringLines &&
                            strays_ <= kFewStrays + ink.blobs().size() - strays_;
  for (const Blob& blob : ink.blobs()) {
    if (blob.line == kNone ? !takes_strays || blob.y.size() > kMostStray * height
                           : lines_[blob.line].suspicion == Suspicion::kNone)
      continue;
    const bool is_letter =
        blob.line == kNone || is_mostly_letters(transcript.text_of(lines[blob.line].reading));
    OCRC_TRY(scraps_.push({blob, is_letter}));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
