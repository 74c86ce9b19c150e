// A box has several plausible readings. In a contest, the lines that hold a place on the page meet
// rivals: other lines for the same ink. All rivals are read in one batch, and the best stays.
#pragma once

#include <cstdint>

#include "runtime/ocr/recognizer.h"

namespace ocrc::runtime {

// Says by how much a rival is better than the holders; it must be over zero to win. It may drop
// some of the rival's lines, or change their boxes.
using Judge = float (*)(Span<const Line> holders, Span<Line> rival, const Transcript& transcript);

// The mean legibility of the characters in these lines, and their number.
struct Tally {
  explicit Tally(Span<const Line> lines);

  // Each character counts by how far it is over `par`, so that losing a good one costs.
  [[nodiscard]] float worth(float par) const { return characters * (legibility - par); }

  float legibility = 0;
  float characters = 0;
};

class Contests {
 public:
  void clear();

  // Starts a contest. It is void if an earlier one has replaced any of its holders.
  Status open();
  Status add_holder(uint32_t line);
  // Starts a rival in it. Those in league stand or fall together where their own case is close.
  Status add_rival(Judge judge, bool in_league = false);
  Status add_line(const Line& line);
  // The same, for a rival of one line.
  Status add_rival(Judge judge, const Line& line, bool in_league = false);

  // Gives the rivals the script of their holders. No rival replaces a line that is unread.
  void pass_scripts(Span<const Line> lines);
  [[nodiscard]] Span<Line> rival_lines() const { return rival_lines_; }
  // Once those are read: puts the winners in the holders' place.
  Status settle(const Transcript& transcript, Vector<Line>& lines);

 private:
  struct Contest {
    uint32_t first_holder, holders;
    uint32_t first_rival, rivals;
  };
  struct Rival {
    Judge judge;
    uint32_t first_line, lines;
    bool in_league;
    float merit;
  };

  struct Winner {
    uint32_t place;
    const Rival* rival;
  };

  // Gives the mean merit of those in league.
  Status judge_all(Span<const Line> lines, const Transcript& transcript, float& league);

  Vector<Contest> contests_;
  Vector<uint32_t> holders_;
  Vector<Rival> rivals_;
  Vector<Line> rival_lines_;
  Vector<Winner> winners_;
  Vector<Line> wide_;  // the winners that are curves, or that join several holders
  Vector<Line> held_;  // in the contest being judged
};

}  // namespace ocrc::runtime
