#include "runtime/ocr/ctc.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocrc::runtime {
namespace {

// The models are shy of spaces: the blank usually wins a gap between words.
constexpr float kSpaceThreshold = 0.1F;
// They mark a character about this many steps after its middle.
constexpr float kLag = 0.35F;

// Logs of a substitute's probability. The models are so sure of themselves that a look-alike, such
// as 1 for l or 8 for B, may get only 1e-5; unrelated characters get less. Punctuation needs 1e-3,
// so that a stray $ or - does not become a digit.
constexpr float kCloseLikeness = -6.9F;
constexpr float kFaintLikeness = -11.5F;

bool is_ascii_punctuation(std::string_view text) {
  return text.size() == 1 && !is_ascii_letter(text[0]) && (text[0] < '0' || text[0] > '9');
}

// A character that is less likely than this speaks against the way up that it was read.
constexpr float kUprightPar = 0.7F;

bool shows_which_way_up(std::string_view text) {
  return text.size() > 1 || (!is_ascii_punctuation(text) &&
                             std::strchr("0689HIMNOSWXZbdlnopqsuxz", text[0]) == nullptr);
}

Reading empty_reading(const Transcript& transcript) {
  Reading reading;
  reading.text_offset = static_cast<uint32_t>(transcript.bytes.size());
  reading.first_character = static_cast<uint32_t>(transcript.characters.size());
  return reading;
}

struct Choice {
  uint32_t index;  // the blank for nothing
  float score;
};

// What to read for a run of steps that all see one character. The blank is no rival here: the
// model has seen a character, and the question is only which.
Choice choose(Span<const CtcStep> run, const Alphabet& alphabet) {
  const Choice seen = {run[0].best_class, std::clamp(run[0].best_probability, 0.0F, 1.0F)};
  if (alphabet.allows(seen.index)) return seen;
  const CtcStep& best = *std::max_element(run.begin(), run.end(), [](auto& a, auto& b) {
    return a.substitute_score < b.substitute_score;
  });
  const float likeness = best.substitute_score;
  if (likeness < kCloseLikeness) {
    const uint32_t other_case = alphabet.other_case(seen.index);
    if (other_case != kBlankClass) return {other_case, seen.score};
    if (likeness < kFaintLikeness || is_ascii_punctuation(alphabet.text(seen.index))) {
      return {kBlankClass, 0};
    }
  }
  // It inherits the score, of which the faintest likeness keeps half.
  return {best.substitute,
          std::min(seen.score + std::exp(likeness), 1.0F) * (1 - likeness / kFaintLikeness / 2)};
}

bool is_sound(const CtcStep& step, uint32_t classes) {
  return step.best_class < classes && step.substitute < classes &&
         std::isfinite(step.best_probability + step.substitute_score);
}

Status append(std::string_view text, float score, float middle, Transcript& transcript,
              Reading& reading) {
  const auto size = static_cast<uint32_t>(text.size());
  OCRC_TRY(transcript.characters.push({reading.text_size, size, score, middle}));
  reading.text_size += size;
  ++reading.character_count;
  return transcript.bytes.append(text.data(), size);
}

}  // namespace

Status decode_ctc(Span<const CtcStep> steps, float step_length, const Alphabet& alphabet,
                  Transcript& transcript, Reading& reading) {
  for (const CtcStep& step : steps) {
    if (is_sound(step, alphabet.size())) continue;
    return fail(OCRC_OVERFLOW, "\"rec\" gave a class or a score that is out of range");
  }
  reading = empty_reading(transcript);
  const bool last_is_space = alphabet.text(alphabet.size() - 1) == " ";
  const auto hints_at_space = [&](const CtcStep& step) {
    return last_is_space && step.last_class_probability > kSpaceThreshold;
  };
  uint32_t kept = 0;
  bool gap = false;
  size_t last_seen = 0;
  uint32_t run = 0;
  size_t steps_in_words = 0;
  uint32_t neighbours = 0;
  for (size_t first = 0, end = 0; first < steps.size(); first = end) {
    const uint32_t index = steps[first].best_class;
    bool gap_follows = false;
    for (end = first + 1; end < steps.size() && steps[end].best_class == index; ++end) {
      gap_follows = gap_follows || hints_at_space(steps[end]);
    }
    if (index == kBlankClass || alphabet.text(index) == " ") {
      gap = gap || gap_follows || index != kBlankClass || hints_at_space(steps[first]);
      continue;
    }
    const float probability = std::clamp(steps[first].best_probability, 0.0F, 1.0F);
    reading.legibility += probability;
    if (shows_which_way_up(alphabet.text(index))) reading.uprightness += probability - kUprightPar;
    if (run != 0 && steps[last_seen].best_class != index) {
      run = 0;
      ++reading.changes;
    }
    reading.longest_run = std::max(reading.longest_run, ++run);

    if (!gap && reading.seen_count != 0) {
      steps_in_words += first - last_seen;
      ++neighbours;
    }
    last_seen = first;
    ++reading.seen_count;
    const Choice choice = choose({&steps[first], end - first}, alphabet);
    if (choice.index != kBlankClass) {
      if (gap && kept != 0 && alphabet.allows_space()) {
        OCRC_TRY(append(" ", 0, 0, transcript, reading));
      }
      const float middle = std::max(static_cast<float>(first + end) / 2 - kLag, 0.0F) * step_length;
      OCRC_TRY(append(alphabet.text(choice.index), choice.score, middle, transcript, reading));
      reading.score += choice.score;
      ++kept;
      gap = false;
    }
    gap = gap || gap_follows;
  }
  // The dictionary has a full-width twin of each brace, which takes half of a lone one's
  // probability.
  if (const std::string_view text = transcript.text_of(reading); text == "{" || text == "}") {
    reading.legibility = std::min(2 * reading.legibility, 1.0F);
    transcript.characters.back().score = reading.score = std::min(2 * reading.score, 1.0F);
  }
  if (neighbours != 0)
    reading.pitch = static_cast<float>(steps_in_words) / static_cast<float>(neighbours);
  reading.score /= static_cast<float>(std::max(kept, 1U));
  reading.legibility /= static_cast<float>(std::max(reading.seen_count, 1U));
  return OCRC_OK;
}

Status spell(std::string_view character, uint32_t count, Transcript& transcript, Reading& reading) {
  reading = empty_reading(transcript);
  reading.score = reading.legibility = 1;
  reading.seen_count = reading.longest_run = count;
  for (uint32_t i = 0; i < count; ++i) {
    OCRC_TRY(append(character, 1, (static_cast<float>(i) + 0.5F) / static_cast<float>(count),
                    transcript, reading));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
