// What a program computed, for comparing a trial with the untuned plan at the size that is timed.
#pragma once

#include <cstdint>
#include <ocrc.hpp>
#include <string>
#include <vector>

namespace ocrc::tools {

struct Output {
  std::string name;
  std::vector<float> values;
  double least_scale = 0;  // differences count against at least this
};

// Of the program's last batch. A probability near 0 or 1 hides a fault, so with `feature_bytes`
// a cell they include the last tensor in the arena.
std::vector<Output> outputs_of(const Engine& engine, const std::string& program,
                               int64_t feature_bytes);

// The relative error of the worst short stretch, so that a fault at one edge is not averaged away.
double difference(const Output& actual, const Output& expected);

// The difference that rounding can explain in this engine's variant.
double allowed_difference(const Engine& engine);

}  // namespace ocrc::tools
