#pragma once

#include "compiler/schedule/program.h"

namespace ocrc::compiler {

// One operation for each stage of a fusion, gathered into steps that stay in the cache.
Program lower_for_cpu(const Graph& graph, const Target& target, const TextObserver& after_each);

}  // namespace ocrc::compiler
