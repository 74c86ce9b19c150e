#include "compiler/reference/narrow_products.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace ocrc::compiler {
namespace {

float as_bf16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::bit_cast<float>((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000);
}

float in_steps_of(float value, float step) {
  return step > 0 ? std::nearbyint(value / step) * step : value;
}

std::vector<float> narrowed_weights(const Conv& conv) {
  std::vector<float> weights = conv.weights;
  if (conv.operands == Operands::kBf16) std::ranges::transform(weights, weights.begin(), as_bf16);
  if (conv.operands != Operands::kI8) return weights;
  std::vector<float> largest(conv.bias.size());
  for (size_t row = 0; row < weights.size(); row += largest.size()) {
    for (size_t i = 0; i < largest.size(); ++i)
      largest[i] = std::max(largest[i], std::abs(weights[row + i]));
  }
  for (size_t row = 0; row < weights.size(); row += largest.size()) {
    for (size_t i = 0; i < largest.size(); ++i)
      weights[row + i] = in_steps_of(weights[row + i], largest[i] / 127);
  }
  return weights;
}

}  // namespace

Array narrowed_input(Array input, Operands operands) {
  if (operands == Operands::kBf16)
    std::ranges::transform(input.values, input.values.begin(), as_bf16);
  for (int pixel = 0; operands == Operands::kI8 && pixel < input.pixels(); ++pixel) {
    const auto [least, most] = std::ranges::minmax(input.pixel(pixel));
    const float step = (std::max(most, 0.0F) - std::min(least, 0.0F)) / 254;
    for (float& value : input.pixel(pixel)) value = in_steps_of(value, step);
  }
  return input;
}

Conv narrowed(const Conv& conv) {
  Conv narrow{conv.window, narrowed_weights(conv), conv.bias};
  const size_t outputs = conv.bias.size();
  for (size_t row = 0; !conv.input_means.empty() && row < conv.weights.size() / outputs; ++row) {
    const float mean = conv.input_means[row % conv.input_means.size()];
    for (size_t i = 0; i < outputs; ++i) {
      narrow.bias[i] +=
          mean * (conv.weights[row * outputs + i] - narrow.weights[row * outputs + i]);
    }
  }
  return narrow;
}

std::vector<float> channel_means(const Array& array) {
  std::vector<float> means(array.channels);
  for (int pixel = 0; pixel < array.pixels(); ++pixel) {
    for (int i = 0; i < array.channels; ++i)
      means[i] += array.pixel(pixel)[i] / static_cast<float>(array.pixels());
  }
  return means;
}

double narrowing_error(const Conv& conv, const Array& input, const Array& output) {
  const auto square = [](double value) { return value * value; };
  const Array narrow = narrowed_input(input, conv.operands);
  std::vector<double> energy(input.channels);
  std::vector<double> noise(input.channels);
  for (int pixel = 0; pixel < input.pixels(); ++pixel) {
    for (int i = 0; i < input.channels; ++i) {
      energy[i] += square(input.pixel(pixel)[i] - conv.input_means[i]);
      noise[i] += square(narrow.pixel(pixel)[i] - input.pixel(pixel)[i]);
    }
  }
  const std::vector<float> weights = narrowed_weights(conv);
  const size_t outputs = conv.bias.size();
  double error = 0;
  for (size_t row = 0; row < weights.size() / outputs; ++row) {
    const size_t channel = row % input.channels;
    for (size_t i = row * outputs; i < (row + 1) * outputs; ++i) {
      error += noise[channel] * square(conv.weights[i]) +
               energy[channel] * square(weights[i] - conv.weights[i]);
    }
  }
  double size = 0;
  for (const float value : output.values) size += square(value);
  return error == 0 ? 0 : std::sqrt(error / input.pixels() * output.pixels() / size);
}

}  // namespace ocrc::compiler
