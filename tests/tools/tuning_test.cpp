#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "tools/trials/outputs.h"
#include "tools/tuning/tuning_file.h"

namespace ocrc::tools {

// Users keep such files: never change this one.
TEST_CASE("a tuning file in format 1 can be read, and resumed") {
  const TuningFile file =
      open_tuning_file(OCRC_SOURCE_DIR "/tests/tools/data/tuning-format-1.json", "mali-g720");
  const std::string key = "map f16: conv3x3 16>32 at 8gx8c";
  CHECK(file.tuning.device == "An example GPU");
  CHECK(file.tuning.driver == "An example driver 1.0");
  CHECK(file.tuning.tiles == Tiles{{key, "run2 runs16 groups4 threads64"}});
  CHECK(file.search.kernels.at(key).rejected.size() == 1);
}

TEST_CASE("a fault in a few values of many is not averaged away") {
  const Output expected{.values = std::vector<float>(1 << 20, 1)};
  Output actual = expected;
  CHECK(difference(actual, expected) == 0);
  std::fill_n(actual.values.end() - 8, 8, 0);
  CHECK(difference(actual, expected) > 0.08);
  actual.values[0] = NAN;
  CHECK(std::isinf(difference(actual, expected)));
  CHECK(difference(actual, actual) == 0);
}

}  // namespace ocrc::tools
