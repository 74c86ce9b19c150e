// Lowers an optimised graph to one program, through the back end of its target.
#pragma once

#include <string>
#include <vector>

#include "compiler/backends/cpu/lower.h"
#include "compiler/backends/vulkan/lower.h"

namespace ocrc::compiler {

// `graph` must outlive the result.
inline Program lower(const Graph& graph, const Target& target,
                     const TextObserver& after_each = {}) {
  return (target.cpu ? lower_for_cpu : lower_for_vulkan)(graph, target, after_each);
}

inline std::vector<std::string> lowering_pass_names() {
  return {"fuse", "select_kernels", "generate_glsl", "assign_levels", "plan_memory"};
}

}  // namespace ocrc::compiler
