// From REC's steps to text.
#pragma once

#include <cstdint>

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

constexpr uint32_t kBlankClass = 0;

struct CtcStep {
  uint32_t best_class;
  float best_probability;
  float last_class_probability;
};

struct Reading {
  uint32_t text_offset = 0;  // in the buffer that it was decoded into, where a zero ends it
  uint32_t text_size = 0;
  float score = 0;  // the mean probability of its characters, spaces aside
};

// Merges repeats, drops blanks and appends the text to `text`. Where the last class is a space, one
// is put wherever it was likely enough between two characters, and nowhere else.
Status decode_ctc(Span<const CtcStep> steps, const fb::OcrSettings& settings, Vector<char>& text,
                  Reading& reading);

}  // namespace ocrc::runtime
