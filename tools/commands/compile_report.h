// What `compile` says of a plan, and whether the plan keeps to its budgets.
#pragma once

#include <cstdint>
#include <span>

#include "tools/commands/commands.h"
#include "tools/support/json.h"

namespace ocrc::tools {

// Adds the plan's figures to `report`. Then throws OverBudget, if it is.
void report_plan(std::span<const uint8_t> file, const Budgets& budgets, Json& report);

}  // namespace ocrc::tools
