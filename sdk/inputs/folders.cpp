#include "sdk/inputs/folders.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "sdk/support/files.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

// Those from ".jxl" on cannot be read. They are listed so that they are reported, not passed over.
constexpr std::string_view kExtensions[] = {".avif", ".bmp",  ".gif",  ".heic", ".heif", ".hif",
                                            ".j2k",  ".jfif", ".jp2",  ".jpe",  ".jpeg", ".jpg",
                                            ".pbm",  ".pdf",  ".pgm",  ".png",  ".pnm",  ".ppm",
                                            ".tif",  ".tiff", ".webp", ".jxl",  ".djvu", ".dng"};

bool is_picture(const fs::directory_entry& entry) {
  std::error_code ignored;
  return std::ranges::count(kExtensions, lower_case(entry.path().extension().string())) != 0 &&
         !entry.is_directory(ignored) && !entry.is_other(ignored);
}

void add_pictures_below(const fs::path& folder, std::vector<fs::path>& files) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) files.push_back(folder);
  std::ranges::sort(entries, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().string().starts_with('.')) continue;
    // These go by the listing, which is all that is known of a folder that cannot be entered.
    if (!entry.is_symlink(error) && entry.is_directory(error)) {
      add_pictures_below(entry.path(), files);
    } else if (error || is_picture(entry)) {
      files.push_back(entry.path());
    }
  }
}

}  // namespace

std::vector<fs::path> expand_folders(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    const size_t count_before = files.size();
    std::error_code ignored;
    if (path != kStandardInput && fs::is_directory(path, ignored)) add_pictures_below(path, files);
    if (files.size() == count_before) files.push_back(path);
  }
  return files;
}

}  // namespace ocrc::sdk
