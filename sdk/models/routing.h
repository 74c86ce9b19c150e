// Which of a set's recognisers reads each script.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sdk/models/ocr_files.h"

namespace ocrc::sdk {

// Fills in set.scripts for the classifier's `classes`, and names the further recognisers' programs.
// `further` is where those came from. It leaves set.scripts empty if no recogniser is meant for any
// script: one for a meter's digits should be left to pass over the words around them.
void route_scripts(const std::vector<std::string>& classes, std::span<const FurtherRec> further,
                   compiler::OcrSet& set);

}  // namespace ocrc::sdk
