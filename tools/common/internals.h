// The runtime behind an engine, for the checks and timings that an application never needs and
// that the library therefore leaves out.
#pragma once

#include <functional>
#include <ocrc.hpp>
#include <optional>
#include <string>

#include "runtime/internals.h"

namespace ocrc::tools {

// Calls `work` with the context of the last call. No other call may be in flight.
void with_internals(const Engine& engine, const std::function<void(const runtime::Call&)>& work);

const runtime::Program& program_named(const runtime::Call& call, const std::string& name);

bool has_run(const Engine& engine, const std::string& program);

}  // namespace ocrc::tools
