// Everything after import: the passes, a variant for each target, and the plan.
#pragma once

#include <optional>
#include <vector>

#include "compiler/compile.h"
#include "compiler/plan/plan_writer.h"

namespace ocrc::compiler {

std::vector<uint8_t> compile_graphs(std::vector<Graph> graphs, std::optional<TextSettings> text,
                                    const CompileOptions& options);

}  // namespace ocrc::compiler
