#include "sdk/modules/modules.h"

#include <dlfcn.h>
#include <link.h>

#include "sdk/support/messages.h"

namespace ocrc::sdk {

namespace {

constexpr const char* kProgram = "/proc/self/exe";

// The program, or the Python module.
std::filesystem::path own_binary() {
  Dl_info unused;
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &unused, reinterpret_cast<void**>(&map),
          RTLD_DL_LINKMAP);
  return map != nullptr && map->l_name[0] != '\0' ? map->l_name : kProgram;
}

}  // namespace

std::filesystem::path part_path(const char* file) {
  const auto folder = std::filesystem::canonical(own_binary()).parent_path();
  // In a build, and in a wheel.
  for (const auto& path : {folder / file, folder / "lib/ocrc" / file}) {
    if (std::filesystem::exists(path)) return path;
  }
  return folder.parent_path() / "lib/ocrc" / file;
}

std::vector<std::filesystem::path> compiler_binaries() {
  std::vector binaries = {std::filesystem::weakly_canonical(own_binary())};
  // Python's module holds the whole compiler.
  if (own_binary() != kProgram) return binaries;
  if (auto formats = part_path(kFormatsModule); exists(formats)) binaries.push_back(formats);
  return binaries;
}

void* module_function(const char* file, const char* function) {
  void* module = dlopen(part_path(file).c_str(), RTLD_LAZY);
  void* found = module != nullptr ? dlsym(module, function) : nullptr;
  if (found == nullptr) {
    fail("a part of ocrc cannot be loaded: {}.\n  Build or install ocrc again.", dlerror());
  }
  return found;
}

}  // namespace ocrc::sdk
