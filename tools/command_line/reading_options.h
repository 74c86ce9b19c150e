// The options of `ocrc read` that `ocrc serve` has too.
#pragma once

#include "tools/command_line/options.h"

namespace ocrc::tools {

void add_model_or_plan(CLI::App& command, sdk::ModelChoice& model, std::filesystem::path& plan);

void add_serve(CLI::App& app);

}  // namespace ocrc::tools
