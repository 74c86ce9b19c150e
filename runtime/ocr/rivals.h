// The other ways to read one box: turned, and at another size.
#pragma once

#include "runtime/ocr/contests.h"

namespace ocrc::runtime {

// For lines that may not run as their page does. That lies turned by `turn` quarters.
Status propose_turns(Span<const Line> lines, int turn, Contests& contests);

// For lines that REC may have read badly for being squeezed, or for their margins.
Status propose_sizes(Span<const Line> lines, const Transcript& transcript, Contests& contests);

}  // namespace ocrc::runtime
