// The lines of a PDF's page: its own, and those from its pixels that add to them.
#pragma once

#include "sdk/options/read_choices.h"

namespace ocrc::sdk {

bool uses_own_text(const ReadChoices& choices);

// Sets the page's lines, in reading order, and its turn. Those that were `read` have their words,
// unless only boxes are wanted.
void merge_lines(const PdfPage& source, std::vector<Line> read, const ReadChoices& choices,
                 Page& page);

}  // namespace ocrc::sdk
