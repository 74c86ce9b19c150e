#include "runtime/ocr/recognizer.h"

#include <algorithm>

#include "runtime/base/stopwatch.h"
#include "runtime/ocr/programs.h"

namespace ocrc::runtime {
namespace {

// Several characters, so that the middle of an overlap is far from both pieces' cut edges.
constexpr uint32_t kOverlapGranules = 16;
// The cost of attention grows with the square of a line's length.
constexpr uint32_t kMaxPieceGranules = 512;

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

Status Recognizer::begin(Sampler& sampler, const Call& call, const ReadSettings& settings) {
  sampler_ = &sampler;
  call_ = &call;
  const fb::OcrSettings& plan = *call.loader.plan().ocr();
  if (alphabets_.empty()) OCRC_TRY(alphabets_.create(1 + size_of(plan.recognisers())));
  setups_.clear();
  const auto add = [&](const char* name, const Dictionary& dictionary, float squeeze) {
    Alphabet& alphabet = alphabets_[setups_.size()];
    OCRC_TRY(alphabet.choose(dictionary, settings.allow, settings.deny));
    const Program* rec = call.variant.program(name);
    return setups_.push({rec, &alphabet, settings.squeeze != 0 ? settings.squeeze : squeeze,
                         run_limit(call, *rec, kMaxPieceGranules)});
  };
  OCRC_TRY(add(kProgram, *plan.characters(), plan.squeeze()));
  for (uint32_t i = 0; i < size_of(plan.recognisers()); ++i) {
    const fb::Recogniser& further = *plan.recognisers()->Get(i);
    OCRC_TRY(add(further.program()->c_str(), *further.characters(), further.squeeze()));
  }
  for (const Alphabet& alphabet : alphabets_) {
    if (!alphabet.is_empty()) return OCRC_OK;
  }
  return fail(OCRC_INVALID_ARGUMENT,
              "`allow` and `deny` leave no character that this model can read. Allow some that "
              "its dictionary has, in UTF-8.");
}

void Recognizer::clear() {
  transcript_.bytes.clear();
  transcript_.characters.clear();
}

Status Recognizer::cut_line(const Line& line, uint32_t index, const RecognizerSetup& setup) {
  const fb::Program& rec = *setup.rec->spec;
  const uint32_t granule = rec.cell_width();
  const float natural = line.aspect() * line.stretch * static_cast<float>(rec.cell_height());
  const auto width =
      static_cast<uint32_t>(std::clamp(std::ceil(natural * setup.squeeze), 1.0F, kMaxLineWidth));
  const Cut whole = Cut::of(line, width, rec);

  const uint32_t most = setup.max_granules;
  const uint32_t advance = most - std::min(kOverlapGranules, most / 2);
  for (uint32_t first = 0;; first += advance) {
    const uint32_t left = first * granule;
    const Cut piece = whole.part(left, std::min(most * granule, width - left), rec);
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
  for (size_t i = seam; i < count; ++i) {
    const size_t at = source + i;
    CtcStep& step = steps_[first_step + i];
    step = {outputs.classes[at], outputs.scores[2 * at], outputs.scores[2 * at + 1]};
    if (!outputs.has_substitutes) continue;
    step.substitute = outputs.substitutes[at];
    step.substitute_score = outputs.substitute_scores[at];
  }
  return OCRC_OK;
}

Status Recognizer::read(Span<Line> lines) {
  for (uint32_t reader = 0; reader < setups_.size(); ++reader) OCRC_TRY(read_with(reader, lines));
  return OCRC_OK;
}

Status Recognizer::read_with(uint32_t reader, Span<Line> lines) {
  const RecognizerSetup& setup = setups_[reader];
  cuts_.clear();
  pieces_.clear();
  steps_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (lines[i].reading.text_size == 0 && lines[i].reader() == reader)
      OCRC_TRY(cut_line(lines[i], i, setup));
  }
  if (cuts_.empty()) return OCRC_OK;
  Program* rec = nullptr;
  OCRC_TRY(ready_program(*call_, setup.rec->name(), rec));
  const size_t per_granule = steps_per_granule(*setup.rec->spec);
  const float step_width =
      static_cast<float>(setup.rec->spec->cell_width()) / static_cast<float>(per_granule);
  const auto decode = [&](size_t first, size_t count, const Ports& ports) {
    const Stopwatch watch;
    const Outputs outputs = {
        ports.named_output<uint32_t>("classes"), ports.named_output<float>("scores"),
        ports.named_output<uint32_t>("substitutes"), ports.named_output<float>("substitute_scores"),
        !setup.alphabet->bits().empty()};
    size_t source = 0;
    for (size_t i = first; i < first + count; ++i) {
      const Piece& piece = pieces_[i];
      const size_t steps = cuts_[i].granules * per_granule;
      OCRC_TRY(add_steps(piece.first_granule * per_granule, outputs, source, steps));
      source += steps;
      if (!piece.ends_line) continue;
      OCRC_TRY(decode_ctc(steps_.view(), step_width / static_cast<float>(piece.line_width),
                          *setup.alphabet, transcript_, lines[piece.line].reading));
      steps_.clear();
    }
    call_->statistics.decode_us += watch.elapsed_us();
    return OCRC_OK;
  };
  return sampler_->run(*rec, cuts_.view(), 1, pass_cells(*call_, *rec, kRecPassCells), decode,
                       setup.alphabet->bits());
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
