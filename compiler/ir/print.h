// The IR as text, one node a line, for dumps, step labels and tuning keys.
#pragma once

#include <string>

#include "compiler/ir/graph.h"

namespace ocrc::compiler {

// What a node does, with its window where it has one, such as "conv3x3/2x2".
std::string kind_of(const Node& node);

std::string to_string(const Graph& graph, const Node& node);
std::string to_string(const Graph& graph);

}  // namespace ocrc::compiler
