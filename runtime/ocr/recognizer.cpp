#include "runtime/ocr/recognizer.h"

#include <algorithm>

#include "runtime/base/stopwatch.h"

namespace ocrc::runtime {
namespace {

// Several characters, so that the middle of an overlap is far from both pieces' cut edges.
constexpr uint32_t kOverlapGranules = 16;
// Bounds the work on a degenerate crop. It allows over 20,000 square characters.
constexpr float kMaxLineWidth = 1 << 20;

// Where to pass from one piece's steps to the next's, which read the same stretch. Two readings
// may place a character a step apart, so the seam goes where both see nothing, nearest the middle.
size_t choose_seam(const CtcStep* earlier, const uint32_t* later, size_t count) {
  const size_t middle = count / 2;
  for (size_t distance = 0; distance < middle; ++distance) {
    for (const size_t at : {middle + distance, middle - distance}) {
      if (earlier[at].best_class == kBlankClass && later[at] == kBlankClass) return at;
    }
  }
  return middle;
}

}  // namespace

void Recognizer::begin(Sampler& sampler, const RecognizerSetup& setup) {
  sampler_ = &sampler;
  setup_ = setup;
  transcript_.bytes.clear();
  transcript_.characters.clear();
}

Status Recognizer::cut_line(const Line& line, uint32_t index) {
  const uint32_t granule = setup_.rec->spec->cell_width();
  const uint32_t height = setup_.rec->spec->cell_height();
  const float natural = line.aspect() * line.stretch * static_cast<float>(height);
  const auto width =
      static_cast<uint32_t>(std::clamp(std::ceil(natural * setup_.squeeze), 1.0F, kMaxLineWidth));
  Cut whole = Cut::of(*line.picture, line.box, width, height, ceil_div(width, granule));
  if (line.path.count != 0) whole.bend = {&line, 0, width};

  const uint32_t most = setup_.max_granules;
  const uint32_t advance = most - std::min(kOverlapGranules, most / 2);
  for (uint32_t first = 0;; first += advance) {
    const uint32_t left = first * granule;
    Cut piece = whole;
    piece.origin = whole.origin + whole.across * static_cast<float>(left);
    piece.bend.first_column = left;
    piece.granules = std::min(most, whole.granules - first);
    piece.width = std::min(piece.granules * granule, width - left);
    const bool ends_line = first + piece.granules == whole.granules;
    OCRC_TRY(cuts_.push(piece));
    OCRC_TRY(pieces_.push({index, first, width, ends_line}));
    if (ends_line) return OCRC_OK;
  }
}

Status Recognizer::add_steps(size_t first_step, const Outputs& outputs, size_t source,
                             size_t count) {
  const size_t seam =
      choose_seam(steps_.data() + first_step, outputs.classes + source, steps_.size() - first_step);
  OCRC_TRY(steps_.resize(first_step + count));
  const bool limited = !setup_.alphabet->bits().empty();
  for (size_t i = seam; i < count; ++i) {
    const size_t at = source + i;
    CtcStep& step = steps_[first_step + i];
    step = {outputs.classes[at], outputs.scores[2 * at], outputs.scores[2 * at + 1]};
    if (!limited) continue;
    step.substitute = outputs.substitutes[at];
    step.substitute_score = outputs.substitute_scores[at];
  }
  return OCRC_OK;
}

Status Recognizer::read(Span<Line> lines) {
  cuts_.clear();
  pieces_.clear();
  steps_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (lines[i].reading.text_size == 0) OCRC_TRY(cut_line(lines[i], i));
  }
  const size_t per_granule = steps_per_granule(*setup_.rec->spec);
  const float step_width =
      static_cast<float>(setup_.rec->spec->cell_width()) / static_cast<float>(per_granule);
  const auto decode = [&](size_t first, size_t count, const Ports& ports) {
    const Stopwatch watch;
    const Outputs outputs = {ports.named_output<uint32_t>("classes"),
                             ports.named_output<float>("scores"),
                             ports.named_output<uint32_t>("substitutes"),
                             ports.named_output<float>("substitute_scores")};
    size_t source = 0;
    for (size_t i = first; i < first + count; ++i) {
      const Piece& piece = pieces_[i];
      const size_t steps = cuts_[i].granules * per_granule;
      OCRC_TRY(add_steps(piece.first_granule * per_granule, outputs, source, steps));
      source += steps;
      if (!piece.ends_line) continue;
      OCRC_TRY(decode_ctc(steps_.view(), step_width / static_cast<float>(piece.line_width),
                          *setup_.alphabet, transcript_, lines[piece.line].reading));
      steps_.clear();
    }
    *setup_.decode_us += watch.elapsed_us();
    return OCRC_OK;
  };
  return sampler_->run(*setup_.rec, cuts_.view(), 1, setup_.pass_cells, decode,
                       setup_.alphabet->bits());
}

Fault Recognizer::check_ports(const fb::Program& rec) {
  const fb::Extent* classes = port_bytes(rec, "classes", true);
  const fb::Extent* scores = port_bytes(rec, "scores", true);
  OCRC_RULE(classes != nullptr && scores != nullptr, "REC lacks its classes or scores");
  const uint64_t steps = steps_per_granule(rec);
  OCRC_RULE(steps != 0 && is_exactly(*classes, steps * sizeof(uint32_t), fb::Per::Granule) &&
                is_exactly(*scores, steps * 2 * sizeof(float), fb::Per::Granule),
            "REC's classes and scores are not a whole number of steps for each granule");
  for (const char* name : {"substitutes", "substitute_scores"}) {
    const fb::Extent* bytes = port_bytes(rec, name, true);
    OCRC_RULE(bytes != nullptr && is_exactly(*bytes, steps * sizeof(uint32_t), fb::Per::Granule),
              "REC lacks a substitute for each step");
  }
  return nullptr;
}

}  // namespace ocrc::runtime
