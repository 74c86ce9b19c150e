// The plans that were compiled from model names for this machine's devices.
#pragma once

#include "sdk/engine/session.h"
#include "sdk/models/language_choice.h"

namespace ocrc::sdk {

// Compiles the model for the device, unless the cache holds that plan.
EngineMaker named_model(const ModelChoice& model);

}  // namespace ocrc::sdk
