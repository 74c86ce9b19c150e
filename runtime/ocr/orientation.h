// Finds lines that are upside down. Upright text that reads well never gets here, and no line is
// turned on the classifier's word alone: it must also read better that way.
#pragma once

#include "runtime/ocr/recognizer.h"

namespace ocrc::runtime {

class Orienter {
 public:
  static constexpr const char* kProgram = "cls";
  static Fault check_ports(const fb::Program& cls);

  // Given lines that have been read upright, notes those in doubt.
  Status find_doubts(Span<const Line> lines);
  [[nodiscard]] bool has_doubts() const { return !doubtful_.empty(); }
  // Most text runs up or down and reads imperfectly. Either way is as likely, so CLS is not asked.
  [[nodiscard]] bool page_is_sideways() const { return page_is_sideways_; }

  // Call at most one of these two next.
  // Reads every line again turned, and turns the page if it reads better.
  Status try_whole_page(Recognizer& recognizer, Span<Line> lines);
  // Classifies the doubtful lines, reads the suspects again turned, and keeps the better readings.
  Status resolve(Sampler& sampler, Recognizer& recognizer, const Program& cls, uint32_t pass_cells,
                 Span<Line> lines);

 private:
  struct Doubt {
    uint32_t line;
    float upside_down;  // the classifier's probability
  };

  Status classify(Sampler& sampler, const Program& cls, uint32_t pass_cells, Span<Line> lines);
  [[nodiscard]] bool page_seems_turned(Span<Line> lines) const;
  Status add_suspect(Span<Line> lines, uint32_t index);
  void keep_better_readings(Span<Line> lines, bool whole_page);

  bool page_in_doubt_ = false;
  bool page_is_sideways_ = false;
  Vector<Doubt> doubtful_;
  Vector<Cut> cuts_;
  Vector<uint32_t> suspects_;
  Vector<Line> turned_;  // one for each suspect
};

}  // namespace ocrc::runtime
