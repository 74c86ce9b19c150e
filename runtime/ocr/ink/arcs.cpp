#include "runtime/ocr/ink/arcs.h"

namespace ocrc::runtime {
namespace {

constexpr size_t kLeastStrays = 6;
constexpr size_t kMostStrays = 400;
constexpr float kLeastSize = 0.5F;  // of a capital letter
// Of the strays' usual size.
constexpr float kLargest = 2;
constexpr float kSmear = 0.28F;
constexpr float kCell = 0.125F;

float judge_arc(Span<const Line> /*holders*/, Span<Line> rival, const Transcript& /*transcript*/) {
  constexpr float kSure = 0.9F;
  constexpr uint32_t kLeastChanges = 3;
  return rival[0].reading.changes >= kLeastChanges ? rival[0].reading.legibility - kSure : 0;
}

}  // namespace

Status ArcFinder::propose(const Ink& ink, Span<const Line> lines, BoxFinder& box_finder,
                          Vector<Segment>& segments, Contests& contests) {
  strays_.clear();
  for (uint32_t i = 0; i < ink.blobs().size(); ++i) {
    const Blob& blob = ink.blobs()[i];
    const float size = std::max(blob.x.size(), blob.y.size());
    if ((blob.line == kNone || lines[blob.line].reading.legibility < kHardlyRead) &&
        size >= kLeastSize * ink.text_height())
      OCRC_TRY(strays_.push({size, i}));
  }
  if (strays_.size() < kLeastStrays || strays_.size() > kMostStrays) return OCRC_OK;
  const float size = quantile(strays_, 0.75F);
  const float cell = std::max(kCell * size, 2 * ink.map().step());
  const uint32_t columns = clipped(static_cast<float>(ink.picture().width) / cell, UINT16_MAX) + 1;
  const uint32_t rows = clipped(static_cast<float>(ink.picture().height) / cell, UINT16_MAX) + 1;
  OCRC_TRY(smeared_.assign(size_t{columns} * rows, 0));
  for (const Ranked& stray : strays_) {
    if (stray.key > kLargest * size) break;
    const Blob& blob = ink.blobs()[stray.index];
    const float smear = kSmear * size - cell / 2;
    visit_cells(ink.axes().quad(blob.x.grown(smear), blob.y.grown(smear)), {cell, cell}, columns,
                rows, [&](size_t first, size_t end) {
                  std::fill(smeared_.data() + first, smeared_.data() + end, UINT8_MAX);
                });
  }
  const size_t first_segment = segments.size();
  OCRC_TRY(box_finder.find({smeared_.data(), columns, rows, columns}, {0.5F, 0.5F, 0, true}, boxes_,
                           segments));
  const auto to_picture = [&](Point point) { return (point + Point{0.5F, 0.5F}) * cell; };
  move_segments(segments, first_segment, to_picture);
  for (ScoredBox box : boxes_) {
    if (box.curve.count == 0) continue;
    for (Point& corner : box.corners) corner = to_picture(corner);
    OCRC_TRY(contests.open());
    const Line arc = {&ink.picture(), box, {}, box.curve};
    for (uint32_t i = 0; i < lines.size(); ++i) {
      if (lines[i].reading.legibility < kHardlyRead &&
          (arc.holds(lines[i].middle()) || lines[i].holds(arc.middle())))
        OCRC_TRY(contests.add_holder(i));
    }
    OCRC_TRY(contests.add_rival(judge_arc, arc));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
