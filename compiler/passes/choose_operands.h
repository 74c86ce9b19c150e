// Decides the type of each product's operands on a CPU, from errors that the interpreter measures.
#pragma once

#include <vector>

#include "compiler/compile.h"
#include "compiler/ir/graph.h"

namespace ocrc::compiler {

void choose_operands(Graph& graph, const Calibration& calibration);

}  // namespace ocrc::compiler
