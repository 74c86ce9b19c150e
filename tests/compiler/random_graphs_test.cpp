#include <catch2/catch_test_macros.hpp>

#include "compiler/ir/print.h"
#include "compiler/passes/passes.h"
#include "compiler/reference/interpreter.h"
#include "tests/compiler/random_layers.h"

namespace ocrc::test {

TEST_CASE("the passes keep the results of seeded random graphs") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    TestGraph g;
    const TensorId x = g.input({4}, {4}, std::array{3, 4, 8, 16}.at(random() % 4));
    const std::vector<TensorId> made = add_random_layers(g, x, 2 + seed % 10, random);
    const Graph plain = g.with_outputs({made.back(), made[random() % made.size()]});
    Graph optimised = plain;
    optimise(optimised);
    const Probe probe = self_test_probes(plain)[0];
    const Results expected = interpret(plain, probe);
    const Results found = interpret(optimised, probe);
    INFO("seed " << seed << "\n" << to_string(plain) << to_string(optimised));
    for (size_t port = 0; port < expected.ports.size(); ++port) {
      REQUIRE(relative_error(found.ports[port], expected.ports[port]) < 1e-4);
    }
  }
}

}  // namespace ocrc::test
