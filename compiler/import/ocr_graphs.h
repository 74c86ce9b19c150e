// Imports the networks of an OCR set, with image sampling before each and its decoding after.
#pragma once

#include "compiler/compile.h"
#include "compiler/ir/graph.h"

namespace ocrc::compiler {

Graph import_detector(const PictureModel& model);
Graph import_classifier(const PictureModel& model);
Graph import_script_classifier(const PictureModel& model);
// Its last node is the ArgMax.
Graph import_recogniser(const PictureModel& model);

}  // namespace ocrc::compiler
