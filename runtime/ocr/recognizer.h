// Reads lines with REC.
#pragma once

#include <cstdint>

#include "runtime/ocr/line.h"
#include "runtime/ocr/sampler.h"

namespace ocrc::runtime {

struct RecognizerSetup {
  const Program* rec;
  const Alphabet* alphabet;
  float squeeze;
  uint32_t pass_cells;
  uint32_t max_granules;  // a longer line is read in overlapping pieces
  double* decode_us;      // time spent decoding is added here
};

class Recognizer {
 public:
  static constexpr const char* kProgram = "rec";
  static Fault check_ports(const fb::Program& rec);

  // Starts a call, and forgets the text of the last.
  void begin(Sampler& sampler, const RecognizerSetup& setup);

  // Reads each line that has no text yet. How a line is sampled and padded depends on that line
  // alone.
  Status read(Span<Line> lines);
  [[nodiscard]] const Transcript& transcript() const { return transcript_; }
  Transcript& transcript() { return transcript_; }
  [[nodiscard]] const RecognizerSetup& setup() const { return setup_; }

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
  };

  Status cut_line(const Line& line, uint32_t index);
  // Takes `count` of the steps in `outputs`, from `source` on, as the line's from `first_step` on.
  Status add_steps(size_t first_step, const Outputs& outputs, size_t source, size_t count);

  Sampler* sampler_ = nullptr;
  RecognizerSetup setup_{};
  Vector<Cut> cuts_;
  Vector<Piece> pieces_;   // one for each cut
  Vector<CtcStep> steps_;  // of the line being put together
  Transcript transcript_;
};

}  // namespace ocrc::runtime
