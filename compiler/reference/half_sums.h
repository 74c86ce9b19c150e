// Measures what a convolution would lose by accumulating in FP16, and by a driver that takes FP16's
// subnormals for zero.
#pragma once

#include <algorithm>
#include <cmath>

#include "compiler/reference/interpreter.h"

namespace ocrc::compiler {

inline bool is_half_subnormal(float value) { return std::abs(value) < 0x1p-14F; }

struct HalfSumError {
  // Squared errors: with every sum in FP16, and with only those within a channel group.
  double all = 0;
  double within_groups = 0;
  // And with the subnormals flushed among its weights, its inputs and their products.
  double flushed_weights = 0;
  double flushed_inputs = 0;
  double flushed_products = 0;
  double squared_value = 0;
  float peak = 0;  // of the partial sums

  [[nodiscard]] double relative(double squared_error) const {
    return squared_error == 0 ? 0 : std::sqrt(squared_error / squared_value);
  }
  void operator+=(const HalfSumError& other) {
    all += other.all;
    within_groups += other.within_groups;
    flushed_weights += other.flushed_weights;
    flushed_inputs += other.flushed_inputs;
    flushed_products += other.flushed_products;
    squared_value += other.squared_value;
    peak = std::max(peak, other.peak);
  }
};

// On a spread of the node's outputs. Zero for a node that is no convolution.
HalfSumError measure_half_sums(const Node& node, const Results& results);

}  // namespace ocrc::compiler
