#include "sdk/models/expanded_path.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "sdk/support/files.h"

namespace ocrc::sdk {
namespace {

// An empty name is the present user's.
std::optional<std::string> home_of(const std::string& user) {
  if (auto home = environment_variable("HOME"); home && user.empty()) return home;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> texts{};
  if (user.empty()) {
    getpwuid_r(getuid(), &entry, texts.data(), texts.size(), &found);
  } else {
    getpwnam_r(user.c_str(), &entry, texts.data(), texts.size(), &found);
  }
  return found != nullptr ? std::optional(found->pw_dir) : std::nullopt;
}

std::string with_home(const std::string& path) {
  if (!path.starts_with('~')) return path;
  const size_t end = std::min(path.find('/'), path.size());
  const auto home = home_of(path.substr(1, end - 1));
  return home ? *home + path.substr(end) : path;
}

std::string with_variables(std::string path) {
  for (size_t at = 0; (at = path.find('$', at)) != std::string::npos;) {
    const size_t braces = path[at + 1] == '{' ? 1 : 0;
    const size_t first = at + 1 + braces;
    size_t end = first;
    while (std::isalnum(static_cast<unsigned char>(path[end])) != 0 || path[end] == '_') ++end;
    const auto value = environment_variable(path.substr(first, end - first).c_str());
    if (value && (braces == 0 || path[end] == '}')) {
      path.replace(at, end + braces - at, *value);
      at += value->size();
    } else {
      ++at;
    }
  }
  return path;
}

}  // namespace

std::filesystem::path expanded_path(const std::string& path) {
  return with_variables(with_home(path));
}

}  // namespace ocrc::sdk
