#include "sdk/archive/sources.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "sdk/inputs/folders.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

// Without ".", ".." or a last slash. Links stay, since the tree is mirrored as its user sees it.
fs::path spelt_out(const fs::path& path) {
  const fs::path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::canonical(path, error);
  return error ? spelt_out(path) : real;
}

fs::path common_folder(const fs::path& a, const fs::path& b) {
  fs::path common;
  const auto end = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first;
  for (auto part = a.begin(); part != end; ++part) common /= *part;
  return common;
}

void set_mirrors(std::vector<ArchiveSource>& sources, const std::vector<fs::path>& arguments) {
  std::optional<fs::path> top;
  for (const ArchiveSource& source : sources) {
    const fs::path& argument = arguments[source.argument];
    const fs::path start =
        source.path == argument ? spelt_out(argument).parent_path() : spelt_out(argument);
    top = top ? common_folder(*top, start) : start;
  }
  for (ArchiveSource& source : sources) {
    source.mirror = spelt_out(source.path).lexically_relative(*top).string();
  }
}

}  // namespace

std::vector<ArchiveSource> find_sources(const std::vector<fs::path>& arguments,
                                        const fs::path& folder, const Record& record) {
  std::vector<ArchiveSource> sources;
  std::unordered_set<std::string> seen;
  for (size_t argument = 0; argument < arguments.size(); ++argument) {
    for (fs::path& path : expand_folders({arguments[argument]})) {
      std::error_code ignored;
      const fs::path target = resolved(path);
      const fs::path location =
          fs::is_symlink(path, ignored) ? resolved(path.parent_path()) / path.filename() : target;
      ArchiveSource source{std::move(path), argument, location.lexically_relative(folder).string(),
                           target.lexically_relative(folder).string()};
      if (seen.insert(source.location).second) sources.push_back(std::move(source));
    }
  }

  const auto is_output = [&](const ArchiveSource& source) {
    const RecordEntry* entry = record.find(source.target);
    return source.target == "." || (entry != nullptr && entry->name == source.target);
  };
  if (!std::ranges::all_of(sources, is_output)) std::erase_if(sources, is_output);
  set_mirrors(sources, arguments);
  return sources;
}

}  // namespace ocrc::sdk
