// Seeded random networks, for the property tests of passes and of kernels.
#pragma once

#include "tests/compiler/test_graph.h"

namespace ocrc::test {

// Mostly a chain, since that is where passes find work, with some branches that must stop them.
// Returns `input` and each layer's result.
std::vector<TensorId> add_random_layers(TestGraph& graph, TensorId input, size_t count,
                                        std::mt19937& random);

}  // namespace ocrc::test
