#include "tools/pictures/folders.h"

#include <algorithm>
#include <string_view>

#include "tools/pictures/input_file.h"
#include "tools/support/messages.h"
#include "tools/support/text.h"

namespace ocrc::tools {

namespace fs = std::filesystem;

namespace {

// Those from ".avif" on cannot be read. They are listed so that they are reported, not passed over.
constexpr std::string_view kExtensions[] = {
    ".bmp", ".gif", ".j2k", ".jfif", ".jp2",  ".jpe",  ".jpeg", ".jpg",  ".pbm",  ".pdf", ".pgm",
    ".png", ".pnm", ".ppm", ".tif",  ".tiff", ".webp", ".avif", ".heic", ".heif", ".jxl"};

std::vector<fs::path> pictures_below(const fs::path& folder) {
  std::vector<fs::path> pictures;
  for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
    const std::string extension = lower_case(at->path().extension().string());
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::ranges::count(kExtensions, extension) != 0 && !at->is_directory()) {
      pictures.push_back(at->path());
    }
  }
  std::ranges::sort(pictures);
  return pictures;
}

}  // namespace

std::vector<fs::path> expand_folders(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (path == kStandardInput || !fs::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    const std::vector<fs::path> pictures = pictures_below(path);
    if (pictures.empty()) {
      fail(
          "{}: this folder holds no pictures.\n  Name files one by one if their extensions are "
          "unusual.",
          path.string());
    }
    files.insert(files.end(), pictures.begin(), pictures.end());
  }
  return files;
}

}  // namespace ocrc::tools
