// Makes a request's pictures and parameters the same, whatever kind of body they came in.
#pragma once

#include "tools/server/service.h"

namespace ocrc::tools {

// Afterwards there is at least one upload, each has a name, and the parameters are all options.
void unpack(Order& order);

}  // namespace ocrc::tools
