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

}  // namespace

bool StackJoiner::Piece::continues(const Piece& above) const {
  const float narrower = std::min(x.size(), above.x.size());
  return y.high > above.y.high && std::max(x.size(), above.x.size()) <= kMostWidening * narrower &&
         std::abs(x.middle() - above.x.middle()) <= kMostShift * narrower;
}

Status StackJoiner::find_pieces(Span<const Line> lines) {
  pieces_.clear();
  for (uint32_t i = 0; i < lines.size(); ++i) {
    Piece piece{{}, {}, i, false};
    for (const Point corner : lines[i].box.corners) piece.include(corner);
    if (piece.x.size() <= kMostPieceAspect * piece.y.size()) OCRC_TRY(pieces_.push(piece));
  }
  std::sort(pieces_.begin(), pieces_.end(), [](const Piece& a, const Piece& b) {
    return a.y.low != b.y.low ? a.y.low < b.y.low : a.line < b.line;
  });
  return OCRC_OK;
}

Status StackJoiner::follow_stack(size_t first, Vector<Line>& lines) {
  const size_t begin = members_.size();
  const Piece* last = &pieces_[first];
  Piece whole = *last;
  // An upright digit or letter is taller than it is wide, so a table's column is not a stack.
  bool lies_on_its_side = false;
  for (size_t i = first; i < pieces_.size(); ++i) {
    Piece& piece = pieces_[i];
    if (piece.y.low > last->y.high + kMostGap * last->x.size()) break;
    if (piece.taken || (i != first && !piece.continues(*last))) continue;
    piece.taken = true;
    last = &piece;
    whole.include({piece.x.low, piece.y.low});
    whole.include({piece.x.high, piece.y.high});
    lies_on_its_side = lies_on_its_side || piece.x.size() > piece.y.size();
    OCRC_TRY(members_.push(piece.line));
  }
  if (members_.size() - begin < 2 || !lies_on_its_side) {
    members_.truncate(begin);
    return OCRC_OK;
  }
  const Interval x = whole.x;
  const Interval y = whole.y;
  const Quad box = {{{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}}};
  for (const int quarters : {1, 3})
    OCRC_TRY(lines.push({lines[whole.line].picture, box.turned(quarters), {}}));
  return ends_.push(members_.size());
}

Status StackJoiner::propose(Vector<Line>& lines) {
  members_.clear();
  ends_.clear();
  OCRC_TRY(find_pieces(lines.view()));
  for (size_t i = 0; i < pieces_.size(); ++i) {
    if (!pieces_[i].taken) OCRC_TRY(follow_stack(i, lines));
  }
  return OCRC_OK;
}

void StackJoiner::settle(Vector<Line>& lines) const {
  const size_t detected = lines.size() - 2 * ends_.size();
  for (size_t stack = 0, begin = 0; stack < ends_.size(); begin = ends_[stack++]) {
    const Span<const uint32_t> members(members_.data() + begin, ends_[stack] - begin);
    const Line* both = &lines[detected + 2 * stack];
    const Line& joined =
        both[both[1].reading.legibility > both[0].reading.legibility + kUpwardGain ? 1 : 0];
    float apart = 0;
    for (const uint32_t line : members) apart += lines[line].reading.legibility;
    apart /= static_cast<float>(members.size());
    if (joined.reading.seen_count < members.size() ||
        joined.reading.legibility <= std::max(apart, kLeastLegibility))
      continue;
    for (const uint32_t line : members) lines[line].drop();
    lines[members[0]] = joined;
  }
  lines.truncate(detected);
  remove_dropped(lines);
}

}  // namespace ocrc::runtime
