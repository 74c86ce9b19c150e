// Parts of the program that are loaded on demand, so that their libraries do not slow its start.
#pragma once

namespace ocrc::tools {

// A function of the module `file`, which lies beside the program or in ../lib/ocrc.
void* module_function(const char* file, const char* function);

}  // namespace ocrc::tools
