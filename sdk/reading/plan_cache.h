// The plans that were compiled from model names for this machine's devices.
#pragma once

#include <string>

#include "sdk/engine/session.h"

namespace ocrc::sdk {

// Compiles the model for the device, unless the cache holds that plan.
EngineMaker named_model(const std::string& name);

}  // namespace ocrc::sdk
