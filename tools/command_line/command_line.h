// The commands of the ocrc program, in groups of one file each.
#pragma once

#include "tools/command_line/program.h"

namespace ocrc::tools {

void add_reading_commands(CLI::App& app);
void add_compiling_commands(CLI::App& app);
void add_plan_commands(CLI::App& app);

}  // namespace ocrc::tools
