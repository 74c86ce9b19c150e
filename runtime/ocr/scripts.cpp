#include "runtime/ocr/scripts.h"

#include <algorithm>
#include <cstring>

#include "runtime/ocr/programs.h"

namespace ocrc::runtime {
namespace {

// Lengths are in line heights. The classifier was taught on windows of up to this.
constexpr float kWindowLength = 12;
// A shorter one cannot show a script that the page has nowhere else.
constexpr float kLeastLength = 1.5F;
// Below these, in heights and in pixels, the classifier errs ever more often.
constexpr float kTrustedLength = 7;
constexpr float kTrustedHeight = 20;
// Widely spaced Latin capitals have gaps and look Greek, but REC is sure of each.
constexpr float kSurelyRead = 0.97F;
constexpr float kTrustAgainstSureReading = 0.05F;
constexpr float kFragmentLength = 3;
// The first look is at this many lines, or one in so many if that is more.
constexpr size_t kLeastSurveyed = 8;
constexpr size_t kLinesForOneSurveyed = 8;
// Priors: of a script that the plan lacks, of one that it was given a recogniser for, and of one
// that the page is all in.
constexpr float kUnforeseen = 0.25F;
constexpr float kAskedFor = 1;
constexpr float kPrevailing = 3;
// So much text that REC has read well halves the first.
constexpr float kReassuringLength = 20;
// A language's own letters are misread as the accented ones that REC has.
constexpr float kWithoutAccents = 0.2F;
constexpr float kWithAccents = 16;

void set_script(Line& line, const fb::Script* script) {
  line.script = script;
  if (!line.is_unread()) line.reading = {};
}

bool is_all_twins(std::string_view text, const fb::Script& script) {
  bool has_letters = false;
  for (const char byte : text) {
    if (!is_ascii_letter(byte)) continue;
    if (std::strchr(script.twins()->c_str(), byte) == nullptr) return false;
    has_letters = true;
  }
  return has_letters;
}

}  // namespace

Fault ScriptFinder::check_ports(const fb::Program& classifier, uint32_t classes) {
  OCRC_RULE(holds_per_item(port_bytes(classifier, "probabilities", true), classes * sizeof(float),
                           classifier),
            "the classifier of scripts lacks its probabilities");
  return nullptr;
}

void ScriptFinder::begin(Sampler& sampler, const Call& call, const Transcript& transcript) {
  sampler_ = &sampler;
  call_ = &call;
  transcript_ = &transcript;
  scripts_ = call.loader.plan().ocr()->scripts();
  shares_.clear();
  foreign_length_ = well_read_length_ = 0;
}

// With further recognisers, other scripts are to be expected.
bool ScriptFinder::deserves_look(const Misreading& signs) const {
  return signs.doubt > 0 || size_of(call_->loader.plan().ocr()->recognisers()) > 0;
}

Status ScriptFinder::add_window(const Line& line, uint32_t index, float begin, float length) {
  const float reach = length < kLeastLength ? 0 : std::min(length / kTrustedLength, 1.0F);
  const float size = std::min(line.rib_at(0).height() / kTrustedHeight, 1.0F);
  const Misreading signs = misreading_of(line, *transcript_);
  const bool is_sure = line.reading.legibility >= kSurelyRead && !signs.has_accents;
  const float trust =
      reach * reach * reach * size * size * size * size * (is_sure ? kTrustAgainstSureReading : 1);
  return windows_.push({index, begin, begin + length, trust, signs});
}

Status ScriptFinder::add_windows(const Line& line, uint32_t index) {
  const float length = std::min(line.aspect(), kMaxLineWidth / 32);
  const auto count = static_cast<uint32_t>(std::ceil(length / kWindowLength));
  const float step = length / static_cast<float>(count);
  for (uint32_t i = 0; i < count; ++i) {
    OCRC_TRY(add_window(line, index, step * static_cast<float>(i), step));
  }
  return OCRC_OK;
}

Status ScriptFinder::classify(Span<const Line> lines) {
  probabilities_.clear();
  if (windows_.empty()) return OCRC_OK;
  Program* classifier = nullptr;
  OCRC_TRY(ready_program(*call_, kProgram, classifier));
  const fb::Program& spec = *classifier->spec;
  const auto columns = [&](float length) {
    return static_cast<uint32_t>(length * static_cast<float>(spec.cell_height()));
  };
  cuts_.clear();
  for (const Window& window : windows_) {
    const Line& line = lines[window.line];
    const Cut whole = Cut::of(line, std::max(columns(line.aspect()), 1U), spec);
    const uint32_t left = columns(window.begin);
    OCRC_TRY(cuts_.push(whole.part(left, std::max(columns(window.end) - left, 1U), spec)));
  }
  const auto take = [&](size_t /*first*/, size_t count, const Ports& ports) {
    return probabilities_.append(ports.named_output<float>("probabilities"),
                                 count * scripts_->size());
  };
  return sampler_->run(*classifier, cuts_.view(), 1, pass_cells(*call_, *classifier, kRecPassCells),
                       take);
}

float ScriptFinder::prior_of(const Window& window, uint32_t script) const {
  const fb::Script& kind = *scripts_->Get(script);
  float alone = window.trust * (kind.reader() != kNone
                                    ? kAskedFor
                                    : kUnforeseen / (1 + well_read_length_ / kReassuringLength));
  if (kind.language()->size() != 0) {
    alone *= window.signs.has_accents ? kWithAccents : kWithoutAccents;
  }
  const float share = found_any() ? shares_[script] : 0;
  // A few foreign lines say little against one that REC is sure of.
  return alone + kPrevailing * share * (window.signs.doubt > 0 ? 1 : std::min(2 * share, 1.0F));
}

float ScriptFinder::odds_of(size_t window, uint32_t& script) const {
  const float* probabilities = &probabilities_[window * scripts_->size()];
  float familiar = 1e-6F;
  float best = 0;
  for (uint32_t i = 0; i < scripts_->size(); ++i) {
    if (scripts_->Get(i)->reader() == 0) {
      familiar += probabilities[i];
      continue;
    }
    const float prior = prior_of(windows_[window], i);
    if (prior * probabilities[i] <= best) continue;
    best = prior * probabilities[i];
    script = i;
  }
  return best / familiar;
}

void ScriptFinder::count_scripts(Span<const Line> lines) {
  float all = 0;
  for (const Line& line : lines) all += line.aspect();
  float foreign = 0;
  for (size_t i = 0; i < windows_.size(); ++i) {
    uint32_t script = 0;
    if (!(odds_of(i, script) > 1)) continue;
    const float length = windows_[i].end - windows_[i].begin;
    shares_[script] += length / all;
    foreign += length;
  }
  foreign_length_ = foreign;
}

void ScriptFinder::assign(Span<Line> lines) const {
  for (size_t i = 0; i < windows_.size();) {
    const uint32_t line = windows_[i].line;
    float best = 1;
    for (; i < windows_.size() && windows_[i].line == line; ++i) {
      uint32_t script = 0;
      const float odds = odds_of(i, script);
      if (!(odds > best)) continue;
      best = odds;
      set_script(lines[line], scripts_->Get(script));
    }
  }
}

void ScriptFinder::follow_page(Span<Line> lines) const {
  const float* most = std::max_element(shares_.begin(), shares_.end());
  if (*most < 0.5F) return;
  const fb::Script* script = scripts_->Get(static_cast<uint32_t>(most - shares_.begin()));
  for (Line& line : lines) {
    if (line.script != nullptr) continue;
    const bool may_gain = line.reading.legibility < kHardlyRead && script->reader() != kNone;
    const bool is_misread_fragment = script->reader() == kNone && line.aspect() < kFragmentLength &&
                                     misreading_of(line, *transcript_).doubt > 0;
    if (may_gain || is_misread_fragment ||
        is_all_twins(transcript_->text_of(line.reading), *script))
      set_script(line, script);
  }
}

Status ScriptFinder::survey(Span<const Line> lines, bool& found) {
  doubtful_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const Misreading signs = misreading_of(lines[i], *transcript_);
    if (signs.doubt <= 0) well_read_length_ += lines[i].aspect();
    if (deserves_look(signs) && lines[i].aspect() >= kLeastLength)
      OCRC_TRY(doubtful_.push({-signs.doubt, i}));
  }
  sort_ranked(doubtful_);
  doubtful_.truncate(
      std::min(doubtful_.size(), std::max(kLeastSurveyed, lines.size() / kLinesForOneSurveyed)));
  windows_.clear();
  for (const Ranked& one : doubtful_) {
    const Line& line = lines[one.index];
    const float length = std::min(line.aspect(), kWindowLength);
    const float middle = misreading_of(line, *transcript_).place;
    OCRC_TRY(add_window(line, one.index,
                        std::clamp(middle - length / 2, 0.0F, line.aspect() - length), length));
  }
  OCRC_TRY(classify(lines));
  for (size_t i = 0; i < windows_.size() && !found; ++i) {
    uint32_t script = 0;
    found = odds_of(i, script) > 1;
  }
  return OCRC_OK;
}

Status ScriptFinder::sort_page(Span<Line> lines) {
  bool is_any_foreign = false;
  if (scripts_ != nullptr) OCRC_TRY(survey(lines.view(), is_any_foreign));
  if (!is_any_foreign) return OCRC_OK;
  windows_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) OCRC_TRY(add_windows(lines[i], i));
  OCRC_TRY(classify(lines.view()));
  OCRC_TRY(shares_.assign(scripts_->size(), 0));
  count_scripts(lines.view());
  assign(lines);
  follow_page(lines);
  return OCRC_OK;
}

Status ScriptFinder::sort_again(Span<Line> lines) {
  if (!found_any()) return OCRC_OK;
  windows_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (lines[i].script == nullptr) OCRC_TRY(add_windows(lines[i], i));
  }
  OCRC_TRY(classify(lines.view()));
  assign(lines);
  follow_page(lines);
  return OCRC_OK;
}

Status ScriptFinder::sort_crops(Span<Line> lines) {
  if (scripts_ == nullptr) return OCRC_OK;
  windows_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    if (deserves_look(misreading_of(lines[i], *transcript_))) OCRC_TRY(add_windows(lines[i], i));
  }
  OCRC_TRY(classify(lines.view()));
  assign(lines);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
