#include "tools/benchmark/measure.h"

#include <catch2/catch_test_macros.hpp>

namespace ocrc::tools {

TEST_CASE("percentiles are by nearest rank") {
  std::vector<double> values;
  for (int value = 200; value > 0; --value) values.push_back(value);
  CHECK(percentile(values, 0.5) == 100);
  CHECK(percentile(values, 0.99) == 198);
  CHECK(percentile({7}, 0.99) == 7);
}

}  // namespace ocrc::tools
