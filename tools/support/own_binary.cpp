#include "tools/support/own_binary.h"

#include <dlfcn.h>
#include <link.h>

namespace ocrc::tools {

std::filesystem::path own_binary() {
  Dl_info unused;
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &unused, reinterpret_cast<void**>(&map),
          RTLD_DL_LINKMAP);
  return map != nullptr && map->l_name[0] != '\0' ? map->l_name : "/proc/self/exe";
}

}  // namespace ocrc::tools
