#include "sdk/support/cache.h"

#include <algorithm>
#include <vector>

#include "sdk/support/files.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

fs::path user_cache_folder() {
  if (const auto folder = environment_variable("XDG_CACHE_HOME")) return *folder;
  return fs::path(environment_variable("HOME").value_or(".")) / ".cache";
}

fs::path cache_folder() {
  if (const auto folder = environment_variable("OCRC_CACHE_DIR")) return *folder;
  return user_cache_folder() / "ocrc";
}

void keep_newest(const fs::path& folder, std::string_view extension, size_t count) {
  std::error_code ignored;  // another process may be doing the same
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == extension) {
      files.emplace_back(entry.last_write_time(ignored), entry.path());
    }
  }
  std::ranges::sort(files, std::greater());
  for (size_t i = count; i < files.size(); ++i) fs::remove(files[i].second, ignored);
}

}  // namespace ocrc::sdk
