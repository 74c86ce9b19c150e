// Files from the Hugging Face hub, kept in the cache that its own clients use.
#pragma once

#include <filesystem>
#include <string>

namespace ocrc::sdk {

struct HubFile {
  std::string repository;  // "owner/name"
  std::string revision;    // a commit or a branch
  std::string name;
  std::string sha256;  // empty when it is not pinned
};

// The file's path in the cache, after a download if it is absent or fails its pin.
// On failure, the Error's message is one line with the cause; the caller adds the way out.
std::filesystem::path fetch_from_hub(const HubFile& file);

}  // namespace ocrc::sdk
