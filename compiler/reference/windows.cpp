#include "compiler/reference/windows.h"

#include <algorithm>
#include <limits>

namespace ocrc::compiler {

void slide(const Conv& conv, const Array& input, Array& output) {
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    const std::span<float> sums = output.pixel(pixel);
    std::ranges::copy(conv.bias, sums.begin());
    for_each_tap(conv.window, output, pixel, [&](size_t tap, int row, int column) {
      if (!input.contains(row, column)) return;
      const float* weights = &conv.weights[tap * input.channels * sums.size()];
      for (const float value : input.at(row, column)) {
        for (size_t i = 0; i < sums.size(); ++i) sums[i] += value * weights[i];
        weights += sums.size();
      }
    });
  }
}

void slide(const Depthwise& depthwise, const Array& input, Array& output) {
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    const std::span<float> sums = output.pixel(pixel);
    std::ranges::copy(depthwise.bias, sums.begin());
    for_each_tap(depthwise.window, output, pixel, [&](size_t tap, int row, int column) {
      if (!input.contains(row, column)) return;
      const auto values = input.at(row, column);
      for (size_t i = 0; i < sums.size(); ++i) {
        sums[i] += values[i] * depthwise.weights[tap * sums.size() + i];
      }
    });
  }
}

void slide(const Pool& pool, const Array& input, Array& output) {
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    const std::span<float> results = output.pixel(pixel);
    std::ranges::fill(results, pool.average ? 0 : std::numeric_limits<float>::lowest());
    float taps = 0;
    for_each_tap(pool.window, output, pixel, [&](int, int row, int column) {
      if (row < -pool.zeros_before[0] || row >= input.rows + pool.zeros_after[0] ||
          column < -pool.zeros_before[1] || column >= input.columns + pool.zeros_after[1]) {
        return;
      }
      ++taps;
      for (size_t i = 0; i < results.size(); ++i) {
        const float value = input.contains(row, column) ? input.at(row, column)[i] : 0;
        results[i] = pool.average ? results[i] + value : std::max(results[i], value);
      }
    });
    if (!pool.average) continue;
    for (float& result : results) result /= taps;
  }
}

}  // namespace ocrc::compiler
