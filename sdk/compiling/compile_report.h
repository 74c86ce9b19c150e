// What `compile` says of a plan, and whether the plan keeps to its budgets.
#pragma once

#include <cstdint>
#include <span>

#include "sdk/compiling/compile.h"
#include "sdk/support/json.h"

namespace ocrc::sdk {

// Adds the plan's figures to `report`. Then throws OverBudget, if it is.
void report_plan(std::span<const uint8_t> file, const Budgets& budgets, Json& report);

}  // namespace ocrc::sdk
