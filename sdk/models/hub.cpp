#include "sdk/models/hub.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "sdk/models/download.h"
#include "sdk/models/expanded_path.h"
#include "sdk/models/sha256.h"
#include "sdk/support/cache.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

bool is_switched_on(const char* variable) {
  const std::string value = lower_case(environment_variable(variable).value_or(""));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

bool is_commit(std::string_view revision) {
  return revision.size() == 40 &&
         std::ranges::all_of(revision, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

// Empty if the file cannot be read.
std::string word_in(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

fs::path hub_home() {
  return expanded_path(
      environment_variable("HF_HOME").value_or(user_cache_folder() / "huggingface"));
}

// The first of these variables that is set, or else `name` in the hub's home.
fs::path configured_path(std::initializer_list<const char*> variables, const char* name) {
  for (const char* variable : variables) {
    if (const auto given = environment_variable(variable)) return expanded_path(*given);
  }
  return hub_home() / name;
}

fs::path repository_folder(const std::string& repository) {
  return configured_path({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, "hub") /
         ("models--" + join(split(repository, '/'), "--"));
}

std::string token() {
  if (is_switched_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return "";
  for (const char* variable : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}) {
    if (auto given = environment_variable(variable)) {
      std::erase_if(*given, [](unsigned char c) { return std::isspace(c) != 0; });
      return *given;
    }
  }
  return word_in(configured_path({"HF_TOKEN_PATH"}, "token"));
}

DownloadRequest request_for(const HubFile& file) {
  std::string endpoint = environment_variable("HF_ENDPOINT").value_or("https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  DownloadRequest request{
      .url = join({endpoint, file.repository, "resolve", file.revision, file.name}, "/"),
      .bearer_token = token(),
      .wanted_header = "X-Repo-Commit"};
  if (!is_switched_on("HF_HUB_DISABLE_PROGRESS_BARS")) {
    request.progress_label = file.repository + "/" + file.name;
  }
  if (const auto seconds = environment_variable("HF_HUB_DOWNLOAD_TIMEOUT")) {
    request.timeout_seconds = std::max(1L, std::strtol(seconds->c_str(), nullptr, 10));
  }
  return request;
}

void store(const fs::path& path, std::string_view content) {
  std::error_code ignored;
  if (fs::is_symlink(path, ignored)) fs::remove(path, ignored);  // to another client's blob
  try {
    make_folder(path.parent_path());
    write_file(path, content);
  } catch (const Error& error) {
    fail("{} HF_HUB_CACHE can name another folder for downloads.", first_line(error.what()));
  }
}

}  // namespace

fs::path fetch_from_hub(const HubFile& file) {
  const fs::path folder = repository_folder(file.repository);
  const fs::path branch = folder / "refs" / file.revision;
  const auto snapshot_of = [&](const std::string& commit) {
    return folder / "snapshots" / (is_commit(commit) ? commit : file.revision) / file.name;
  };

  fs::path path = snapshot_of(is_commit(file.revision) ? file.revision : word_in(branch));
  std::error_code ignored;
  if (fs::exists(path, ignored) && (file.sha256.empty() || file_sha256(path) == file.sha256)) {
    return path;
  }
  if (is_switched_on("HF_HUB_OFFLINE")) {
    fail("{}/{} is not in the cache, and HF_HUB_OFFLINE is set.", file.repository, file.name);
  }

  const DownloadRequest request = request_for(file);
  const Download received = download(request);
  if (const std::string actual = sha256(received.body);
      !file.sha256.empty() && actual != file.sha256) {
    fail("{} has SHA-256 {}, not the pinned {}.", request.url, actual, file.sha256);
  }
  const bool moves_branch = !is_commit(file.revision) && is_commit(received.wanted_header);
  if (moves_branch) path = snapshot_of(received.wanted_header);
  store(path, received.body);
  // Last, or a failure would leave the branch at a snapshot that is not there.
  if (moves_branch) store(branch, received.wanted_header);
  return path;
}

}  // namespace ocrc::sdk
