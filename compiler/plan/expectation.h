// What the CPU interpreter makes of a model, for `ocrc verify` to hold a device to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/ir/graph.h"

namespace ocrc::compiler {

struct Expectation {
  // One small batch, as a plan's SelfTest gives it.
  std::vector<uint32_t> item_granules;
  uint32_t cross = 1;
  std::vector<uint32_t> allowed;
  std::vector<std::vector<uint8_t>> inputs;

  // What rounding may rightly change much is not known: a tensor is then empty, and an output NaN.
  // By StoredTensor.key, with no padding between pixels.
  std::map<std::string, std::vector<float>> tensors;
  // From the graph as it was imported, so that a fault in a pass shows too.
  std::vector<std::vector<float>> outputs;
};

Expectation expectation_of(const Graph& imported);

}  // namespace ocrc::compiler
