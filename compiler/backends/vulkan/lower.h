#pragma once

#include "compiler/schedule/program.h"

namespace ocrc::compiler {

// One GLSL kernel for each fusion, in levels between barriers.
Program lower_for_vulkan(const Graph& graph, const Target& target, const TextObserver& after_each);

}  // namespace ocrc::compiler
