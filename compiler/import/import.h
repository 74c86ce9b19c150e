// Turns an ONNX model into the IR of one item, folding constants, shape arithmetic and Pad.
#pragma once

#include <map>
#include <string>

#include "compiler/import/onnx_model.h"
#include "compiler/ir/graph.h"

namespace ocrc::compiler {

struct ImportOptions {
  int least_granule = 1;
  bool items_run_apart = false;  // whatever the model does with a batch
  bool has_margins = false;      // as in Scope
};

// `shapes` overrides the declared sizes of the inputs that it names; -1 leaves a size open.
// The granule is the least power of two, from `least_granule` up, that every stride divides.
Graph import_model(const OnnxModel& model, const std::map<std::string, Ints>& shapes,
                   const ImportOptions& options = {});

// The interpreter runs a graph, and keeps every tensor. Throws UserError if that is too much.
void limit_work(const Graph& graph);

}  // namespace ocrc::compiler
