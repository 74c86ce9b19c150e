#include "runtime/ocr/joins.h"

namespace ocrc::runtime {
namespace {

// In heights of a line.
constexpr float kLeastPiece = 2.5F;
constexpr float kMostGap = 8;
constexpr float kMostStep = 0.4F;  // sideways, from one piece to the next
constexpr float kLeastRise = 0.3F;
constexpr float kEndMargin = 0.6F;
// Sines of the angle between two pieces.
constexpr float kLeastBend = 0.035F;
constexpr float kMostBend = 0.8F;

Point down_of(const Rib& rib) { return unit(rib.bottom - rib.top); }

uint32_t next_piece(Span<const Line> lines, uint32_t index, const Cover& cover) {
  const Rib end = lines[index].rib_at(1);
  const Point way = quarter_turn(down_of(end)) * -1;
  const float height = end.height();
  for (float gap = 0.25F; gap <= kMostGap; gap += 0.5F) {
    // A tight curve leaves the straight way ahead.
    for (const float aside : {0.0F, std::min(gap / 3, 1.0F), -std::min(gap / 3, 1.0F)}) {
      const uint32_t other =
          cover.line_at(end.middle() + (way * gap + down_of(end) * aside) * height);
      if (other == kNone || other == index || lines[other].reading.legibility < kHardlyRead)
        continue;
      const Rib start = lines[other].rib_at(0);
      const Point chord = start.middle() - end.middle();
      const float bend = std::abs(dot(down_of(start), way));
      if (dot(down_of(start), down_of(end)) > 0 && bend >= kLeastBend && bend <= kMostBend &&
          dot(chord, way) > -height &&
          std::abs(dot(chord, unit(down_of(start) + down_of(end)))) <= kMostStep * height &&
          std::abs(start.height() - height) < height / 2) {
        // A short box slants by chance.
        const auto [shorter, longer] = std::minmax({lines[index].aspect(), lines[other].aspect()});
        return shorter >= kLeastPiece && bend * longer >= kLeastRise ? other : kNone;
      }
      if (aside == 0) return kNone;
    }
  }
  return kNone;
}

// Two columns would read as well joined, but with no more letters.
float judge_joined(Span<const Line> pieces, Span<Line> joined, const Transcript& /*transcript*/) {
  constexpr float kSlack = 0.02F;
  const Tally apart(pieces);
  const Tally whole(joined.view());
  const Rib end = pieces[0].rib_at(1);
  const float gap =
      -dot(pieces[1].rib_at(0).middle() - end.middle(), quarter_turn(down_of(end))) / end.height();
  if (whole.characters - apart.characters <
      (gap < 0 ? 1 - static_cast<float>(pieces.size()) : std::max(gap, 1.0F)))
    return 0;
  return whole.legibility - std::max(apart.legibility, 0.9F) + kSlack;
}

}  // namespace

Status LineJoiner::propose(Span<const Line> lines, const Cover& cover, Vector<Segment>& segments,
                           Contests& contests) {
  OCRC_TRY(links_.assign(lines.size(), {}));
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const uint32_t next = lines[i].aspect() < kLeastPiece ? kNone : next_piece(lines, i, cover);
    if (next == kNone || links_[next].follows) continue;
    links_[i].next = next;
    links_[next].follows = true;
  }
  for (uint32_t first = 0; first < lines.size(); ++first) {
    if (links_[first].follows || links_[first].next == kNone) continue;
    OCRC_TRY(contests.open());
    ribs_.clear();
    for (uint32_t i = first; i != kNone; i = links_[i].next) {
      OCRC_TRY(contests.add_holder(i));
      const float margin = kEndMargin / lines[i].aspect();
      const float begin = i == first ? 0 : margin;
      const float end = links_[i].next == kNone ? 1 : 1 - margin;
      const uint32_t steps = std::max(lines[i].path.count, 1U);
      for (uint32_t step = 0; step <= steps; ++step) {
        OCRC_TRY(ribs_.push(lines[i].rib_at(begin + (end - begin) * static_cast<float>(step) /
                                                        static_cast<float>(steps))));
      }
    }
    Line joined = {lines[first].picture, {}, {}};
    OCRC_TRY(curve_through(ribs_.view(), segments, joined.path, joined.box));
    OCRC_TRY(contests.add_rival(judge_joined, joined));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
