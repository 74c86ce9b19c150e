#include "sdk/reading/page_batch.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <thread>

#include "sdk/reading/progress.h"
#include "tests/sdk/scratch.h"

namespace ocrc::sdk {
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

Progress::Clock::time_point second(int count) {
  return Progress::Clock::time_point(std::chrono::seconds(count));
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

TEST_CASE("progress in a log is a row now and then, and nothing for a short batch") {
  const Scratch scratch;
  std::FILE* log = std::fopen((scratch.path() / "log").c_str(), "w");
  REQUIRE(log != nullptr);
  Progress progress(log);
  progress.show({1, 101, 1, 1}, second(100));
  progress.show({5, 101, 1, 1}, second(104));
  progress.show({6, 101, 1, 1}, second(110));
  progress.show({7, 101, 1, 1}, second(111));
  progress.show({51, 101, 8, 8}, second(149));
  progress.show({101, 101, 1, 1}, second(200));
  std::fclose(log);
  CHECK(read_file(scratch.path() / "log") ==
        "Read file 6 of 101, about 3 min left\n"
        "Read file 51 of 101, page 8 of 8, about 49 s left\n");
}

TEST_CASE("progress on a terminal is rubbed out before anything follows it") {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE((grantpt(screen) == 0 && unlockpt(screen) == 0));
  std::FILE* terminal = fdopen(open(ptsname(screen), O_WRONLY | O_NOCTTY), "w");
  REQUIRE(terminal != nullptr);
  {
    Progress progress(terminal);
    progress.show({1, 1, 1, 4}, second(0));
    progress.show({1, 1, 2, 4}, second(2));
    progress.hide();
    std::fputs("result", terminal);
    progress.show({1, 1, 3, 4}, second(4));
  }
  std::fclose(terminal);
  std::string shown;
  for (char byte = 0; read(screen, &byte, 1) == 1;) shown += byte;
  close(screen);
  CHECK(shown ==
        "Read page 2 of 4, about 4 s left\r\033[KresultRead page 3 of 4, about 2 s left\r\033[K");
}

}  // namespace ocrc::sdk
