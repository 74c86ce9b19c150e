// Appends the name of each device call to a file, for a test to count.
#include <fstream>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {

void log_calls(const std::string& path, DeviceCalls& calls) {
#define OCRC_LOG(name)                                           \
  wrap(calls.name, [path](const auto& next, auto... arguments) { \
    std::ofstream(path, std::ios::app) << #name "\n";            \
    return next(arguments...);                                   \
  });
  OCRC_DEVICE_CALLS(OCRC_LOG)
#undef OCRC_LOG
}

}  // namespace ocrc::layer
