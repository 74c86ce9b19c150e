// REC has only a line to go by. Its page shows when a lone sign, or a row of them, is not what it
// seems.
#pragma once

#include "runtime/ocr/line.h"

namespace ocrc::runtime {

// Mends the readings of lone signs, and drops the lines that are patterns and not text.
Status weigh_look_alikes(Span<Line> lines, const Alphabet& alphabet, Transcript& transcript);

// A lone zero shares its probability with the letter O. Where most lines are numbers, it gets both.
Status favour_zeros(Span<Line> lines, Span<Line> rivals, const Alphabet& alphabet,
                    Transcript& transcript);

}  // namespace ocrc::runtime
