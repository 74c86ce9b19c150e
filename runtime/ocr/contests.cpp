#include "runtime/ocr/contests.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

constexpr float kMostLeaguePull = 0.05F;

uint32_t size_of(size_t size) { return static_cast<uint32_t>(size); }

}  // namespace

Tally::Tally(Span<const Line> lines) {
  for (const Line& line : lines) {
    if (line.is_dropped()) continue;
    const auto count = static_cast<float>(line.reading.seen_count);
    legibility += count * line.reading.legibility;
    characters += count;
  }
  legibility /= std::max(characters, 1.0F);
}

void Contests::clear() {
  contests_.clear();
  holders_.clear();
  rivals_.clear();
  rival_lines_.clear();
}

Status Contests::open() {
  return contests_.push({size_of(holders_.size()), 0, size_of(rivals_.size()), 0});
}

Status Contests::add_holder(uint32_t line) {
  ++contests_.back().holders;
  return holders_.push(line);
}

Status Contests::add_rival(Judge judge, bool in_league) {
  ++contests_.back().rivals;
  return rivals_.push({judge, size_of(rival_lines_.size()), 0, in_league, 0});
}

Status Contests::add_line(const Line& line) {
  ++rivals_.back().lines;
  return rival_lines_.push(line);
}

Status Contests::add_rival(Judge judge, const Line& line, bool in_league) {
  OCRC_TRY(add_rival(judge, in_league));
  return add_line(line);
}

void Contests::pass_scripts(Span<const Line> lines) {
  for (const Contest& contest : contests_) {
    const fb::Script* script = nullptr;
    for (const uint32_t line : Span(holders_.data() + contest.first_holder, contest.holders)) {
      if (script == nullptr) script = lines[line].script;
    }
    for (const Rival& rival : Span(rivals_.data() + contest.first_rival, contest.rivals)) {
      for (Line& line : Span(rival_lines_.data() + rival.first_line, rival.lines))
        line.script = script;
    }
  }
}

Status Contests::judge_all(Span<const Line> lines, const Transcript& transcript, float& league) {
  float members = 0;
  for (const Contest& contest : contests_) {
    held_.clear();
    for (const uint32_t line : Span(holders_.data() + contest.first_holder, contest.holders)) {
      OCRC_TRY(held_.push(lines[line]));
    }
    for (Rival& rival : Span(rivals_.data() + contest.first_rival, contest.rivals)) {
      rival.merit = rival.judge(held_.view(), {rival_lines_.data() + rival.first_line, rival.lines},
                                transcript);
      if (!rival.in_league) continue;
      league += rival.merit;
      ++members;
    }
  }
  league = std::clamp(league / std::max(members, 1.0F), -kMostLeaguePull, kMostLeaguePull);
  return OCRC_OK;
}

Status Contests::settle(const Transcript& transcript, Vector<Line>& lines) {
  winners_.clear();
  wide_.clear();
  float league = 0;
  OCRC_TRY(judge_all(lines.view(), transcript, league));
  for (const Contest& contest : contests_) {
    const Span<const uint32_t> holders(holders_.data() + contest.first_holder, contest.holders);
    const Rival* winner = nullptr;
    float best = 0;
    for (const Rival& rival : Span(rivals_.data() + contest.first_rival, contest.rivals)) {
      const float merit = rival.merit + (rival.in_league ? league : 0);
      if (merit > best) winner = &rival;
      best = std::max(best, merit);
    }
    const auto is_out = [&](uint32_t line) {
      return lines[line].is_dropped() || lines[line].is_unread();
    };
    if (winner == nullptr || std::any_of(holders.begin(), holders.end(), is_out)) continue;
    // Ink that no line held may have been read already, as part of a larger winner.
    const Line& first = rival_lines_[winner->first_line];
    const auto covers_it = [&](const Line& line) { return line.holds(first.middle()); };
    if (holders.empty() && std::any_of(wide_.begin(), wide_.end(), covers_it)) continue;
    if (first.path.is_curve || holders.size() > 1) OCRC_TRY(wide_.push(first));
    for (const uint32_t line : holders) lines[line].drop();
    OCRC_TRY(winners_.push({holders.empty() ? UINT32_MAX : holders[0], winner}));
  }
  // A winner's first line takes its first holder's index: that of a crop must not change.
  for (const auto& [place, winner] : winners_) {
    const Line* first = rival_lines_.data() + winner->first_line;
    const Line* end = first + winner->lines;
    if (place != UINT32_MAX) lines[place] = *first++;
    OCRC_TRY(lines.append(first, static_cast<size_t>(end - first)));
  }
  remove_dropped(lines);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
