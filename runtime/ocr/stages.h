// Reading a page is a list of stages, each of which passes the page on to the next. A flag of the
// caller's switches any of them off.
#pragma once

#include <cstdint>

#include "runtime/ocr/detector.h"
#include "runtime/ocr/ink/arcs.h"
#include "runtime/ocr/ink/pictures.h"
#include "runtime/ocr/ink/refit.h"
#include "runtime/ocr/joins.h"
#include "runtime/ocr/orientation.h"
#include "runtime/ocr/page_turn.h"
#include "runtime/ocr/programs.h"
#include "runtime/ocr/scripts.h"
#include "runtime/ocr/settings.h"
#include "runtime/ocr/small_print.h"
#include "runtime/ocr/stacks.h"

namespace ocrc::runtime {

struct Page {
  Picture picture;
  Point origin;     // of that, in the caller's picture
  Picture sampled;  // what the device has: that picture, perhaps in a frame
  MapLayout layout{};
  Vector<Line> lines;
  Vector<Segment> segments;  // of their paths
  Vector<ocrc_mark> marks;
  Vector<ocrc_unread> unread;  // the `region` of each is the index that it had among the lines
  int turn = 0;                // in quarters, clockwise
  Vector<Place> order;         // of the lines
};

// Holds the stages' working memory, which serves one call after another.
class Stages {
 public:
  static Fault check_programs(const fb::OcrSettings& plan, const fb::Variant& variant);

  // Starts a call. The arguments must outlive it.
  Status begin(const Call& call, const ReadSettings& settings);
  // From page.picture to its lines and their order.
  Status read_page(Page& page);
  // For lines that are whole pictures of their own.
  Status read_lines(Page& page);
  // At the picture's own size, and in one piece.
  Status detect_map(const Call& call, const Picture& picture, ProbabilityMap& map);

  // The text that the lines' readings point into.
  [[nodiscard]] const Transcript& transcript() const { return recognizer_.transcript(); }

 private:
  struct Stage {
    Status (Stages::*run)(Page& page);
    uint32_t off_with;               // any of these flags
    double ocrc_statistics::* time;  // null if it charges its own parts
    bool for_lines;                  // part of read_lines too
  };
  static const Stage kStages[];

  Status run(Page& page, bool lines_only);

  Status upload(Page& page);
  Status find(Page& page);
  Status read(Page& page);
  Status find_small_print(Page& page);
  Status find_scripts(Page& page);
  Status turn(Page& page);
  Status weigh_ink(Page& page);
  Status propose_curves(Page& page);
  Status propose_huge_text(Page& page);
  Status propose_stacks(Page& page);
  Status propose_refits(Page& page);
  Status propose_turns(Page& page);
  Status propose_sizes(Page& page);
  Status settle(Page& page);
  Status list_unread(Page& page);
  Status drop_doubtful(Page& page);
  Status place(Page& page);
  Status order(Page& page);

  // Adds lines that are in the coordinates of page.sampled, and have DET's scores.
  Status add_found_lines(Page& page, const MapLayout& layout);
  // Reads the lines that have just been given to other recognisers.
  Status read_foreign(Page& page);
  [[nodiscard]] bool weighs_ink(const Page& page) const;

  const Call* call_ = nullptr;
  const ReadSettings* settings_ = nullptr;
  Sampler sampler_;
  Detector detector_;
  BoxFinder box_finder_;
  SmallPrintFinder small_print_;
  Recognizer recognizer_;
  ScriptFinder script_finder_;
  Ink ink_;
  PictureFinder picture_finder_;
  Contests contests_;
  LineJoiner line_joiner_;
  ArcFinder arc_finder_;
  StackJoiner stack_joiner_;
  Refitter refitter_;
  Orienter orienter_;
  TurnFinder turn_finder_;
  LineSorter line_sorter_;
  Vector<uint8_t> framed_pixels_;
  Vector<ScoredBox> boxes_;
  Vector<Line> unread_lines_;
  Vector<PageLine> page_lines_;
  Vector<Point> outlines_;
  bool reads_crops_ = false;
};

Line whole_picture_line(const Picture& picture);

}  // namespace ocrc::runtime
