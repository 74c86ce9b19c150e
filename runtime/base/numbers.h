#pragma once

#include <cstdint>

namespace ocrc::runtime {

template <typename T>
constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

constexpr uint64_t kMebibyte = uint64_t{1} << 20;

}  // namespace ocrc::runtime
