#include "sdk/models/hub.h"

#include <catch2/catch_test_macros.hpp>

#include "sdk/support/messages.h"
#include "tests/sdk/scratch.h"

namespace ocrc::sdk {

// tests/e2e/test_downloads.py covers the faults, with a server of its own.
TEST_CASE("a file comes from the real hub, and then from the cache") {
  const Scratch scratch;
  const ScopedVariable cache("HF_HUB_CACHE", scratch.path());
  const ScopedVariable home("HF_HOME", scratch.path());
  const HubFile file{
      .repository = "timm/resnet18.a1_in1k", .revision = "main", .name = "config.json"};
  std::filesystem::path path;
  try {
    path = fetch_from_hub(file);
  } catch (const Error& error) {
    SKIP("the hub cannot be reached: " << error.what());
  }
  CHECK(read_file(path).find("\"resnet18\"") != std::string::npos);
  const std::filesystem::path folder = scratch.path() / "models--timm--resnet18.a1_in1k";
  // A mirror may not say which commit the branch is at.
  const std::filesystem::path branch = folder / "refs/main";
  CHECK(path == folder / "snapshots" / (exists(branch) ? read_file(branch) : "main") / file.name);

  const ScopedVariable offline("HF_HUB_OFFLINE", "1");
  CHECK(fetch_from_hub(file) == path);
}

}  // namespace ocrc::sdk
