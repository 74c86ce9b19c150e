// A benchmark's results, for people and for programs.
#pragma once

#include <string>

#include "tools/benchmark/measure.h"

namespace ocrc::tools {

std::string text_report(const Benchmark& benchmark);
std::string json_report(const Benchmark& benchmark);

// The profiled steps, end to end, in the trace-event format that Chrome and Perfetto open.
std::string chrome_trace(const Benchmark& benchmark);

}  // namespace ocrc::tools
