#include "tools/support/modules.h"

#include <dlfcn.h>

#include <filesystem>

#include "tools/support/messages.h"
#include "tools/support/own_binary.h"

namespace ocrc::tools {

void* module_function(const char* file, const char* function) {
  const auto folder = std::filesystem::canonical(own_binary()).parent_path();
  const auto built = folder / file;
  const auto installed = folder.parent_path() / "lib/ocrc" / file;
  void* module = dlopen((std::filesystem::exists(built) ? built : installed).c_str(), RTLD_LAZY);
  void* found = module != nullptr ? dlsym(module, function) : nullptr;
  if (found == nullptr) {
    fail("a part of ocrc cannot be loaded: {}.\n  Build or install ocrc again.", dlerror());
  }
  return found;
}

}  // namespace ocrc::tools
