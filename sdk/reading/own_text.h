// The lines of a PDF's page: its own, and those from its pixels that add to them.
#pragma once

#include "sdk/options/read_choices.h"

namespace ocrc::sdk {

bool uses_own_text(const ReadChoices& choices);

// Sets the page's lines, in reading order, and its turn, and adds to its marks. The result is null
// if no pixels were read; else it has words, unless only boxes are wanted.
void merge_lines(const PdfPage& source, const ocrc_result* result, const ReadChoices& choices,
                 Page& page);

}  // namespace ocrc::sdk
