// Reads lines with REC, or with the plan's recogniser for their script.
#pragma once

#include <cstdint>

#include "runtime/ocr/line.h"
#include "runtime/ocr/sampler.h"
#include "runtime/ocr/settings.h"
#include "runtime/plan/call.h"

namespace ocrc::runtime {

struct RecognizerSetup {
  const Program* rec;
  const Alphabet* alphabet;
  float squeeze;
  uint32_t max_granules;  // a longer line is read in overlapping pieces
};

class Recognizer {
 public:
  static constexpr const char* kProgram = "rec";
  static Fault check_ports(const fb::Program& rec);

  // Starts a call. The arguments must outlive it.
  Status begin(Sampler& sampler, const Call& call, const ReadSettings& settings);
  // Starts a page, and forgets the text of the last.
  void clear();

  // Reads each line that has no text yet, with the recogniser for its script if there is one. How a
  // line is sampled and padded depends on that line alone.
  Status read(Span<Line> lines);
  [[nodiscard]] const Transcript& transcript() const { return transcript_; }
  Transcript& transcript() { return transcript_; }
  // That of REC itself.
  [[nodiscard]] const RecognizerSetup& setup() const { return setups_[0]; }

 private:
  struct Piece {
    uint32_t line;
    uint32_t first_granule;  // in its line
    uint32_t line_width;     // in REC's pixels
    bool ends_line;
  };

  struct Outputs {
    const uint32_t* classes;
    const float* scores;
    const uint32_t* substitutes;
    const float* substitute_scores;
    bool has_substitutes;
  };

  Status read_with(uint32_t reader, Span<Line> lines);
  Status cut_line(const Line& line, uint32_t index, const RecognizerSetup& setup);
  // Takes `count` of the steps in `outputs`, from `source` on, as the line's from `first_step` on.
  Status add_steps(size_t first_step, const Outputs& outputs, size_t source, size_t count);

  Sampler* sampler_ = nullptr;
  const Call* call_ = nullptr;
  Array<Alphabet> alphabets_;       // one for each reader
  Vector<RecognizerSetup> setups_;  // likewise
  Vector<Cut> cuts_;
  Vector<Piece> pieces_;   // one for each cut
  Vector<CtcStep> steps_;  // of the line being put together
  Transcript transcript_;
};

}  // namespace ocrc::runtime
