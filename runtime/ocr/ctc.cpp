#include "runtime/ocr/ctc.h"

#include <algorithm>
#include <cmath>

namespace ocrc::runtime {
namespace {

// The models are shy of spaces: the blank usually wins a gap between words.
constexpr float kSpaceThreshold = 0.1F;

bool is_space(const flatbuffers::String& character) {
  return character.size() == 1 && character.c_str()[0] == ' ';
}

}  // namespace

Status decode_ctc(Span<const CtcStep> steps, const fb::OcrSettings& settings, Vector<char>& text,
                  Reading& reading) {
  const auto& characters = *settings.characters();
  const bool last_is_space = is_space(*characters[characters.size() - 1]);
  const size_t start = text.size();
  uint32_t previous = kBlankClass;
  uint32_t count = 0;
  float total = 0;
  bool gap = false;
  for (const CtcStep& step : steps) {
    if (step.best_class >= characters.size() || !std::isfinite(step.best_probability)) {
      return fail(OCRC_OVERFLOW, "\"rec\" gave a class or a score that is out of range");
    }
    const bool fresh = step.best_class != kBlankClass && step.best_class != previous;
    previous = step.best_class;
    const flatbuffers::String* character = fresh ? characters[step.best_class] : nullptr;
    if (character == nullptr || is_space(*character)) {
      gap = gap || fresh || (last_is_space && step.last_class_probability > kSpaceThreshold);
      continue;
    }
    if (gap && count != 0) OCRC_TRY(text.push(' '));
    gap = false;
    OCRC_TRY(text.append(character->c_str(), character->size()));
    total += std::clamp(step.best_probability, 0.0F, 1.0F);
    ++count;
  }
  reading = {static_cast<uint32_t>(start), static_cast<uint32_t>(text.size() - start),
             count != 0 ? total / static_cast<float>(count) : 0};
  return text.push('\0');
}

}  // namespace ocrc::runtime
