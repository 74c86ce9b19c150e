// Imports a model's nodes in turn, and gathers their faults into one message.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

// Skips the nodes that no output depends on.
void import_nodes(const OnnxGraph& graph, Scope& scope);

}  // namespace ocrc::compiler
