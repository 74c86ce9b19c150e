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

// CLS is unsure of blurred print, and a second reading settles a page anyway: the bar is low.
constexpr float kPageVote = 0.25F;
constexpr size_t kProbedLines = 3;
// By how much a turned reading must score higher.
constexpr float kPageGain = 0.03F;
constexpr float kWordGain = 0.15F;

// CLS has a fixed input: more of a line than this would be squeezed past recognition.
constexpr float kMaxClassifiedAspect = 8;

bool is_doubtful(const Line& line) { return line.reading.legibility < kDoubtfulScore; }

// A mean in which each line counts by its length.
class LineMean {
 public:
  void add(const Line& line, float value) {
    const float aspect = line.aspect();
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

// The longest first.
Status list_doubtful(Span<const Line> lines, Vector<Ranked>& doubtful) {
  doubtful.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (is_doubtful(lines[i])) OCRC_TRY(doubtful.push({-lines[i].aspect(), i}));
  }
  sort_ranked(doubtful);
  return OCRC_OK;
}

Cut cut_for_classifier(const Line& line, const fb::Program& cls) {
  const float aspect = line.box.aspect();
  const float kept = std::min(aspect, kMaxClassifiedAspect);
  const Quad middle =
      Quad::around(line.box.centre(), line.box.across() * (kept / aspect), line.box.down());
  const auto width = static_cast<uint32_t>(std::ceil(kept * static_cast<float>(cls.cell_height())));
  return Cut::of(*line.picture, middle, std::min(width, cls.cell_width()), cls.cell_height(), 1);
}

}  // namespace

Orienter::Doubt Orienter::doubt_of(Span<const Line> lines) {
  LineMean share;
  LineMean score;
  LineMean tall_share;
  float best_score = 0;
  for (const Line& line : lines) {
    score.add(line, line.reading.legibility);
    tall_share.add(line, line.box.direction() == 1 ? 1 : 0);
    best_score = std::max(best_score, line.reading.legibility);
    share.add(line, is_doubtful(line) ? 1 : 0);
  }
  if (!score.is_under(1 - score.least_gain())) return Doubt::kNone;
  if (tall_share.exceeds(0.5F)) return Doubt::kSideways;
  return share.exceeds(kDoubtfulShare) || best_score < kSureScore ? Doubt::kUpsideDown
                                                                  : Doubt::kNone;
}

Status Orienter::classify(Sampler& sampler, const Program& cls, uint32_t pass_cells,
                          Span<const Line> lines, bool& seems_turned) {
  OCRC_TRY(list_doubtful(lines, doubtful_));
  cuts_.clear();
  for (const Ranked& line : doubtful_)
    OCRC_TRY(cuts_.push(cut_for_classifier(lines[line.index], *cls.spec)));
  LineMean vote;
  const auto take = [&](size_t first, size_t count, const Ports& ports) {
    const auto* probabilities = ports.named_output<float>("probabilities");
    for (size_t i = 0; i < count; ++i)
      vote.add(lines[doubtful_[first + i].index], probabilities[2 * i + 1]);
    return OCRC_OK;
  };
  OCRC_TRY(sampler.run(cls, cuts_.view(), 1, pass_cells, take));
  seems_turned = vote.exceeds(kPageVote);
  return OCRC_OK;
}

Status Orienter::probe(Recognizer& recognizer, Span<const Line> lines, bool& seems_turned) {
  OCRC_TRY(list_doubtful(lines, doubtful_));
  doubtful_.truncate(std::min(doubtful_.size(), kProbedLines));
  turned_.clear();
  for (const Ranked& line : doubtful_) OCRC_TRY(turned_.push(lines[line.index].turned(2)));
  OCRC_TRY(recognizer.read(turned_));
  LineMean gain;
  for (size_t i = 0; i < turned_.size(); ++i) {
    gain.add(turned_[i],
             turned_[i].reading.legibility - lines[doubtful_[i].index].reading.legibility);
  }
  seems_turned = gain.exceeds(0);
  return OCRC_OK;
}

Status Orienter::try_whole_page(Recognizer& recognizer, Span<Line> lines) {
  turned_.clear();
  for (const Line& line : lines) OCRC_TRY(turned_.push(line.turned(2)));
  OCRC_TRY(recognizer.read(turned_));
  LineMean gain;
  uint32_t characters = 0;
  // `66 ON` and a row of `>` read well, but say nothing of which way is up.
  float uprightness = 0;
  float uprightness_before = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    const Reading& turned = turned_[i].reading;
    gain.add(turned_[i], turned.legibility - lines[i].reading.legibility);
    characters += turned.seen_count;
    uprightness += turned.uprightness;
    uprightness_before += lines[i].reading.uprightness;
  }
  if (gain.exceeds(gain.least_gain()) && (gain.is_ample() || characters >= kLeastCharacters) &&
      uprightness > std::max(uprightness_before, 0.0F)) {
    std::copy(turned_.begin(), turned_.end(), lines.begin());
  }
  return OCRC_OK;
}

Fault Orienter::check_ports(const fb::Program& cls) {
  OCRC_RULE(holds_per_item(port_bytes(cls, "probabilities", true), 2 * sizeof(float), cls),
            "CLS lacks its probabilities");
  return nullptr;
}

}  // namespace ocrc::runtime
