#include "runtime/ocr/stacks.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// Of the narrower box's width.
constexpr float kMostGap = 0.1F;
constexpr float kMostShift = 0.25F;
constexpr float kMostWidening = 1.8F;
// A wider box holds an upright word.
constexpr float kMostPieceAspect = 2;

constexpr float kLeastLegibility = 0.8F;
constexpr float kUpwardGain = 0.03F;

float judge_stack(Span<const Line> pieces, Span<Line> joined, const Transcript& /*transcript*/) {
  const Line& line = joined[0];
  float apart = 0;
  for (const Line& piece : pieces)
    apart += piece.reading.legibility / static_cast<float>(pieces.size());
  const float gain = line.reading.legibility - std::max(apart, kLeastLegibility);
  if (gain <= 0 || line.reading.seen_count < pieces.size()) return 0;
  return gain + (line.box.direction() == 1 ? kUpwardGain : 0);
}

}  // namespace

bool StackJoiner::Piece::continues(const Piece& above) const {
  const float narrower = std::min(x.size(), above.x.size());
  return y.high > above.y.high && std::max(x.size(), above.x.size()) <= kMostWidening * narrower &&
         std::abs(x.middle() - above.x.middle()) <= kMostShift * narrower;
}

Status StackJoiner::find_pieces(Span<const Line> lines) {
  pieces_.clear();
  downwards_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    Piece piece{{}, {}, i, false};
    for (const Point corner : lines[i].box.corners) piece.include(corner);
    if (piece.x.size() > kMostPieceAspect * piece.y.size()) continue;
    OCRC_TRY(downwards_.push({piece.y.low, static_cast<uint32_t>(pieces_.size())}));
    OCRC_TRY(pieces_.push(piece));
  }
  sort_ranked(downwards_);
  return OCRC_OK;
}

Status StackJoiner::follow_stack(size_t first, Span<const Line> lines, Contests& contests) {
  members_.clear();
  const Piece* last = &pieces_[downwards_[first].index];
  Piece whole = *last;
  // An upright digit or letter is taller than it is wide, so a table's column is not a stack.
  bool lies_on_its_side = false;
  for (size_t i = first; i < downwards_.size(); ++i) {
    Piece& piece = pieces_[downwards_[i].index];
    if (piece.y.low > last->y.high + kMostGap * last->x.size()) break;
    if (piece.taken || (i != first && !piece.continues(*last))) continue;
    piece.taken = true;
    last = &piece;
    whole.x.include(piece.x);
    whole.y.include(piece.y);
    lies_on_its_side = lies_on_its_side || piece.x.size() > piece.y.size();
    OCRC_TRY(members_.push(piece.line));
  }
  if (members_.size() < 2 || !lies_on_its_side) return OCRC_OK;
  OCRC_TRY(contests.open());
  for (const uint32_t line : members_) OCRC_TRY(contests.add_holder(line));
  const Quad box = Axes().quad(whole.x, whole.y);
  for (const int quarters : {1, 3}) {
    OCRC_TRY(
        contests.add_rival(judge_stack, {lines[whole.line].picture, box.turned(quarters), {}}));
  }
  return OCRC_OK;
}

Status StackJoiner::propose(Span<const Line> lines, Contests& contests) {
  OCRC_TRY(find_pieces(lines));
  for (size_t i = 0; i < downwards_.size(); ++i) {
    if (!pieces_[downwards_[i].index].taken) OCRC_TRY(follow_stack(i, lines, contests));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
