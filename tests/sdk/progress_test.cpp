#include "sdk/reading/progress.h"

#include <fcntl.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>

#include "tests/sdk/scratch.h"

namespace ocrc::sdk {
namespace {

Progress::Clock::time_point second(int count) {
  return Progress::Clock::time_point(std::chrono::seconds(count));
}

}  // namespace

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
