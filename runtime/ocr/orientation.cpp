#include "runtime/ocr/orientation.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// Nearly all upside-down text, by length, scores under kDoubtfulScore; so does over half of a poor
// upright fax. Past kDoubtfulShare the page as a whole is in doubt.
constexpr float kDoubtfulScore = 0.9F;
constexpr float kDoubtfulShare = 0.75F;
// Digits read fairly well upside down, but an upright page has at least one line that is sure.
constexpr float kSureScore = 0.99F;
// Lengths are in line heights. Less text than this often reads well either way up: it turns only if
// it then has kLeastCharacters, and gains kWordGain.
constexpr float kLeastEvidence = 3;
constexpr uint32_t kLeastCharacters = 3;
// A shorter line is never turned against its page.
constexpr float kLongLine = 4;

// On other pages, it takes a line of kAlarmLength that reads badly to raise any doubt: under
// kBadScore, or kAlarmRatio times as unsure as the page's good lines. Most scans have a smudge or
// a signature that is merely doubtful, and should not pay for it.
constexpr float kAlarmLength = 10;
constexpr float kBadScore = 0.6F;
constexpr float kAlarmRatio = 40;

// CLS is unsure of blurred print, and a second reading settles a page anyway: the bar is low.
constexpr float kPageVote = 0.25F;
constexpr float kLineVote = 0.8F;
// By how much a turned reading must score higher.
constexpr float kPageGain = 0.03F;
constexpr float kLineGain = 0.1F;
constexpr float kWordGain = 0.15F;

// CLS has a fixed input: more of a line than this would be squeezed past recognition.
constexpr float kMaxClassifiedAspect = 8;

bool is_long(const Line& line) { return line.box.aspect() >= kLongLine; }

// A mean in which each line counts by its length.
class LineMean {
 public:
  void add(const Line& line, float value) {
    const float aspect = line.box.aspect();
    total_ += aspect * value;
    length_ += aspect;
  }
  [[nodiscard]] bool exceeds(float threshold) const { return total_ > threshold * length_; }
  [[nodiscard]] bool is_under(float threshold) const { return total_ < threshold * length_; }
  // By how much this much text must read better turned.
  [[nodiscard]] float least_gain() const { return is_ample() ? kPageGain : kWordGain; }
  [[nodiscard]] bool is_ample() const { return length_ >= kLeastEvidence; }

 private:
  float total_ = 0;
  float length_ = 0;
};

Cut cut_for_classifier(const Line& line, const fb::Program& cls) {
  const float aspect = line.box.aspect();
  const float kept = std::min(aspect, kMaxClassifiedAspect);
  const Quad middle =
      Quad::around(line.box.centre(), line.box.across() * (kept / aspect), line.box.down());
  const auto width = static_cast<uint32_t>(std::ceil(kept * static_cast<float>(cls.cell_height())));
  return Cut::of(*line.picture, middle, std::min(width, cls.cell_width()), cls.cell_height(), 1);
}

}  // namespace

Status Orienter::find_doubts(Span<const Line> lines) {
  const auto is_doubtful = [](const Line& line) {
    return line.reading.legibility < kDoubtfulScore;
  };
  LineMean share;
  LineMean good_lines_doubt;
  LineMean score;
  LineMean tall_share;
  float best_score = 0;
  for (const Line& line : lines) {
    score.add(line, line.reading.legibility);
    tall_share.add(line, line.box.direction() == 1 ? 1 : 0);
    best_score = std::max(best_score, line.reading.legibility);
    share.add(line, is_doubtful(line) ? 1 : 0);
    if (!is_doubtful(line)) good_lines_doubt.add(line, 1 - line.reading.legibility);
  }
  const bool could_gain = score.is_under(1 - score.least_gain());
  page_in_doubt_ = could_gain && (share.exceeds(kDoubtfulShare) || best_score < kSureScore);
  page_is_sideways_ = could_gain && tall_share.exceeds(0.5F);
  const auto is_alarming = [&](const Line& line) {
    const float own = line.reading.legibility;
    return is_doubtful(line) && line.box.aspect() >= kAlarmLength &&
           (own < kBadScore || good_lines_doubt.is_under((1 - own) / kAlarmRatio));
  };
  doubtful_.clear();
  suspects_.clear();
  turned_.clear();
  if (!page_in_doubt_ && std::none_of(lines.begin(), lines.end(), is_alarming)) return OCRC_OK;
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (is_doubtful(lines[i]) && (page_in_doubt_ || is_long(lines[i]))) {
      OCRC_TRY(doubtful_.push({i, 0}));
    }
  }
  return OCRC_OK;
}

Status Orienter::classify(Sampler& sampler, const Program& cls, uint32_t pass_cells,
                          Span<Line> lines) {
  cuts_.clear();
  for (const Doubt& doubt : doubtful_) {
    OCRC_TRY(cuts_.push(cut_for_classifier(lines[doubt.line], *cls.spec)));
  }
  const auto take = [&](size_t first, size_t count, const Ports& ports) {
    const auto* probabilities = ports.named_output<float>("probabilities");
    for (size_t i = 0; i < count; ++i) doubtful_[first + i].upside_down = probabilities[2 * i + 1];
    return OCRC_OK;
  };
  return sampler.run(cls, cuts_.view(), 1, pass_cells, take);
}

bool Orienter::page_seems_turned(Span<Line> lines) const {
  LineMean vote;
  for (const Doubt& doubt : doubtful_) vote.add(lines[doubt.line], doubt.upside_down);
  return page_in_doubt_ && vote.exceeds(kPageVote);
}

Status Orienter::add_suspect(Span<Line> lines, uint32_t index) {
  OCRC_TRY(suspects_.push(index));
  return turned_.push({lines[index].picture, lines[index].box.turned(2), {}});
}

void Orienter::keep_better_readings(Span<Line> lines, bool whole_page) {
  const auto gain = [&](size_t i) {
    return turned_[i].reading.legibility - lines[suspects_[i]].reading.legibility;
  };
  LineMean page_gain;
  uint32_t characters = 0;
  for (size_t i = 0; i < suspects_.size(); ++i) {
    page_gain.add(turned_[i], gain(i));
    characters += turned_[i].reading.seen_count;
  }
  const bool page_is_turned = whole_page && page_gain.exceeds(page_gain.least_gain()) &&
                              (page_gain.is_ample() || characters >= kLeastCharacters);
  // A line follows its page, unless it is long and reads clearly better the other way up.
  for (size_t i = 0; i < suspects_.size(); ++i) {
    const bool dissents = is_long(turned_[i]) && (page_is_turned ? -gain(i) : gain(i)) > kLineGain;
    if (page_is_turned != dissents) lines[suspects_[i]] = turned_[i];
  }
}

Status Orienter::try_whole_page(Recognizer& recognizer, Span<Line> lines) {
  for (uint32_t i = 0; i < lines.size(); ++i) OCRC_TRY(add_suspect(lines, i));
  OCRC_TRY(recognizer.read(turned_));
  keep_better_readings(lines, true);
  return OCRC_OK;
}

Status Orienter::resolve(Sampler& sampler, Recognizer& recognizer, const Program& cls,
                         uint32_t pass_cells, Span<Line> lines) {
  OCRC_TRY(classify(sampler, cls, pass_cells, lines));
  if (page_seems_turned(lines)) return try_whole_page(recognizer, lines);
  for (const Doubt& doubt : doubtful_) {
    if (is_long(lines[doubt.line]) && doubt.upside_down > kLineVote) {
      OCRC_TRY(add_suspect(lines, doubt.line));
    }
  }
  OCRC_TRY(recognizer.read(turned_));
  keep_better_readings(lines, false);
  return OCRC_OK;
}

Fault Orienter::check_ports(const fb::Program& cls) {
  OCRC_RULE(holds_per_item(port_bytes(cls, "probabilities", true), 2 * sizeof(float), cls),
            "CLS lacks its probabilities");
  return nullptr;
}

}  // namespace ocrc::runtime
