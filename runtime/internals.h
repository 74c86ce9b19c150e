// All that tools/ may use of the runtime beyond ocrc.h: the checks and timings that an application
// never needs. None of it is stable, or exported from the shared library.
#pragma once

// IWYU pragma: begin_exports
#include "runtime/api/engine.h"
#include "runtime/backends/vulkan/backend.h"
#include "runtime/backends/vulkan/requirements.h"
#include "runtime/backends/vulkan/timer.h"
#include "runtime/base/parallel.h"
#include "runtime/plan/elements.h"
#include "runtime/plan/profile.h"
#include "runtime/plan/self_test.h"
#include "runtime/plan/spirv.h"
#include "runtime/plan/weights.h"
// IWYU pragma: end_exports
