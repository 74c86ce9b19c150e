#pragma once

#include "runtime/plan/context.h"

namespace ocrc::runtime {

// Runs the program's known-answer test, if it has one. A wrong answer is OCRC_UNSUPPORTED.
Status run_self_test(Context& context, const Program& program);

}  // namespace ocrc::runtime
