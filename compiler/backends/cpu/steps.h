// Gathers operations into steps. An operation joins the step of those that read its result, if
// they read it row by row; that result then needs only a window of a few rows.
#pragma once

#include <set>
#include <vector>

#include "compiler/schedule/cpu_step.h"

namespace ocrc::compiler {

// `operations` are in an order that they can run in. Adds the buffers that became windows.
std::vector<CpuStep> gather_steps(const Graph& graph, std::vector<CpuOperation> operations,
                                  std::set<int>& windows);

}  // namespace ocrc::compiler
