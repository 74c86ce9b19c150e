// Imports a graph's nodes in turn, and goes on past faults so that one message can list them all.
#pragma once

#include "compiler/error.h"
#include "compiler/import/site.h"

namespace ocrc::compiler {

// Its faults are all the model's own, and none is a limit of ocrc's.
struct InvalidGraph : UserError {
  InvalidGraph(const std::string& message, std::string cause)
      : UserError(message), first_cause(std::move(cause)) {}
  std::string first_cause;
};

// Skips the nodes that no output depends on. `lost_inputs` has the inputs with a fault, and what
// that is.
void import_nodes(const OnnxGraph& graph, Scope& scope,
                  const std::map<std::string, std::string>& lost_inputs = {});

// Its inputs, and whatever the graphs inside it read.
std::set<std::string> names_read_by(const OnnxNode& node);

}  // namespace ocrc::compiler
