#include "tools/reading/page_batch.h"

#include <algorithm>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <thread>

#include "tests/tools/scratch.h"

namespace ocrc::tools {
namespace {

// File i is i + 1 pixels wide.
std::vector<std::filesystem::path> numbered_pictures(const Scratch& scratch, size_t count) {
  std::vector<std::filesystem::path> files;
  for (size_t width = 1; width <= count; ++width) {
    const std::string number = std::to_string(width);
    files.push_back(
        scratch.write(number, "P5\n" + number + " 8\n255\n" + std::string(8 * width, 'x')));
  }
  return files;
}

}  // namespace

TEST_CASE("a slow page keeps its place, and the others run ahead of it only so far") {
  const Scratch scratch;
  std::vector<std::filesystem::path> files = numbered_pictures(scratch, 600);
  files[10] = scratch.path() / "absent";
  std::atomic<int> started = 0;
  int started_during_first = 0;
  std::vector<std::string> outputs;
  process_pages(files, {.max_threads = 8},
                {[&](const PictureFile&, int, const Picture& picture) {
                   ++started;
                   if (picture.image().width == 1) {
                     std::this_thread::sleep_for(std::chrono::milliseconds(500));
                     started_during_first = started;
                   }
                   return std::to_string(picture.image().width);
                 },
                 [&](const std::string& output) { outputs.push_back(output); },
                 [&](const std::string&) { outputs.emplace_back("failed"); }});

  CHECK(started_during_first > 1);
  CHECK(started_during_first <= 256);
  REQUIRE(outputs.size() == files.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    REQUIRE(outputs[i] == (i == 10 ? "failed" : std::to_string(i + 1)));
  }
}

TEST_CASE("preparing happens once, on the caller's thread, and only for a good picture") {
  const Scratch scratch;
  std::vector<std::thread::id> preparers;
  const PageHandlers handlers{[](const PictureFile&, int, const Picture&) { return ""; },
                              [](const std::string&) {}, [](const std::string&) {},
                              [&] { preparers.push_back(std::this_thread::get_id()); }};
  std::vector<std::filesystem::path> files{scratch.write("short", "P5\n9 9\n255\nx")};
  process_pages(files, {.max_threads = 8}, handlers);
  CHECK(preparers.empty());
  std::ranges::copy(numbered_pictures(scratch, 50), std::back_inserter(files));
  process_pages(files, {.max_threads = 8}, handlers);
  CHECK(preparers == std::vector{std::this_thread::get_id()});
}

TEST_CASE("a fatal error ends the batch") {
  const Scratch scratch;
  std::atomic<int> started = 0;
  const PageHandlers handlers{[&](const PictureFile&, int, const Picture&) -> std::string {
    ++started;
    throw FatalError("the device is lost");
  }};
  CHECK_THROWS_AS(process_pages(numbered_pictures(scratch, 100), {.max_threads = 4}, handlers),
                  FatalError);
  CHECK(started <= 4);
}

}  // namespace ocrc::tools
