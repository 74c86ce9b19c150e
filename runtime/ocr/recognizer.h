// Reads lines with REC.
#pragma once

#include <cstdint>

#include "runtime/ocr/ctc.h"
#include "runtime/ocr/sampler.h"

namespace ocrc::runtime {

struct Line {
  const Picture* picture;
  Quad box;
  Reading reading;
};

struct RecognizerSetup {
  const Program* rec;
  const fb::OcrSettings* settings;
  float squeeze;
  uint32_t pass_cells;
  uint32_t max_granules;  // a longer line is read in overlapping pieces
  double* decode_us;      // time spent decoding is added here
};

class Recognizer {
 public:
  // Starts a call, and forgets the text of the last.
  void begin(Sampler& sampler, const RecognizerSetup& setup);

  // Sets each line's reading. How a line is sampled and padded depends on that line alone.
  Status read(Span<Line> lines);
  [[nodiscard]] const char* text(const Reading& reading) const {
    return text_.data() + reading.text_offset;
  }

 private:
  struct Piece {
    uint32_t line;
    uint32_t first_granule;  // in its line
    bool ends_line;
  };

  Status cut_line(const Line& line, uint32_t index);
  Status add_steps(size_t first_step, const uint32_t* classes, const float* scores, size_t count);

  Sampler* sampler_ = nullptr;
  RecognizerSetup setup_{};
  Vector<Cut> cuts_;
  Vector<Piece> pieces_;   // one for each cut
  Vector<CtcStep> steps_;  // of the line being put together
  Vector<char> text_;
};

}  // namespace ocrc::runtime
