// Turns an ONNX model into the IR of one item, folding constants, shape arithmetic and Pad.
#pragma once

#include <map>
#include <string>

#include "compiler/import/onnx_model.h"
#include "compiler/ir/graph.h"

namespace ocrc::compiler {

// `shapes` overrides the declared sizes of the inputs that it names; -1 leaves a size open.
// The granule is the least power of two, from `least_granule` up, that every stride divides.
Graph import_model(const OnnxModel& model, const std::map<std::string, Ints>& shapes,
                   int least_granule = 1);

}  // namespace ocrc::compiler
