// Measures what accumulating a convolution in FP16 would cost in accuracy.
#pragma once

#include <algorithm>
#include <cmath>

#include "compiler/reference/interpreter.h"

namespace ocrc::compiler {

struct HalfSumError {
  // Squared errors: with every sum in FP16, and with only those within a channel group.
  double all = 0;
  double within_groups = 0;
  double squared_value = 0;
  float peak = 0;  // of the partial sums

  [[nodiscard]] double relative(double squared_error) const {
    return squared_error == 0 ? 0 : std::sqrt(squared_error / squared_value);
  }
  void operator+=(const HalfSumError& other) {
    all += other.all;
    within_groups += other.within_groups;
    squared_value += other.squared_value;
    peak = std::max(peak, other.peak);
  }
};

// On a spread of the node's outputs. Zero for a node that is no convolution.
HalfSumError measure_half_sums(const Node& node, const Results& results);

}  // namespace ocrc::compiler
