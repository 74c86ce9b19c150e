// Finds whether a page as a whole lies the other way up. Upright text that reads well never gets
// here, and no page is turned on the classifier's word alone: it must also read better that way.
#pragma once

#include "runtime/ocr/ranking.h"
#include "runtime/ocr/recognizer.h"

namespace ocrc::runtime {

class Orienter {
 public:
  static constexpr const char* kProgram = "cls";
  static Fault check_ports(const fb::Program& cls);

  enum class Doubt : uint8_t {
    kNone,
    kUpsideDown,
    kSideways,  // most text runs up or down and reads imperfectly: either way is as likely
  };
  // Given lines that have been read upright.
  static Doubt doubt_of(Span<const Line> lines);

  // Two cheap ways to tell whether a page in doubt is worth reading again: with CLS, or by reading
  // a few of its lines turned.
  Status classify(Sampler& sampler, const Program& cls, uint32_t pass_cells, Span<const Line> lines,
                  bool& seems_turned);
  Status probe(Recognizer& recognizer, Span<const Line> lines, bool& seems_turned);

  // Reads every line again turned, and turns the page if it reads better.
  Status try_whole_page(Recognizer& recognizer, Span<Line> lines);

 private:
  Vector<Ranked> doubtful_;  // the lines, keyed by minus their length
  Vector<Cut> cuts_;
  Vector<Line> turned_;
};

}  // namespace ocrc::runtime
