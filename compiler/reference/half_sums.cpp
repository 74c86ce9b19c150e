#include "compiler/reference/half_sums.h"

#include <random>

#include "compiler/reference/windows.h"

namespace ocrc::compiler {
namespace {

constexpr int kSamples = 192;

float rounded(float value) { return static_cast<float>(static_cast<_Float16>(value)); }

template <typename Convolution>
HalfSumError measure(const Convolution& convolution, const Array& input, const Array& output) {
  constexpr bool kDense = std::is_same_v<Convolution, Conv>;
  const size_t depth = kDense ? input.channels : 1;
  std::minstd_rand random;
  HalfSumError error;
  for (int sample = 0; sample < kSamples; ++sample) {
    const auto pixel = static_cast<int>(random() % output.pixels());
    const size_t channel = random() % output.channels;
    float sum = rounded(convolution.bias[channel]);
    float wide_sum = convolution.bias[channel];
    float group_sum = 0;
    double by_weights = 0;
    double by_inputs = 0;
    double by_products = 0;
    for_each_tap(convolution.window, output, pixel, [&](size_t tap, int row, int column) {
      if (!input.contains(row, column)) return;
      for (size_t i = 0; i < depth; ++i) {
        const float weight = convolution.weights[(tap * depth + i) * output.channels + channel];
        const float value = input.at(row, column)[kDense ? i : channel];
        const float product = weight * value;
        if (is_half_subnormal(weight)) by_weights += product;
        if (is_half_subnormal(value)) by_inputs += product;
        if (is_half_subnormal(product)) by_products += product;
        if (i % kGroupChannels == 0) wide_sum += std::exchange(group_sum, 0.0F);
        sum = rounded(sum + product);
        group_sum = rounded(group_sum + product);
        error.peak = std::max({error.peak, std::abs(sum), std::abs(group_sum)});
      }
    });
    const double exact = output.pixel(pixel)[channel];
    error.all += (sum - exact) * (sum - exact);
    error.within_groups += (wide_sum + group_sum - exact) * (wide_sum + group_sum - exact);
    error.flushed_weights += by_weights * by_weights;
    error.flushed_inputs += by_inputs * by_inputs;
    error.flushed_products += by_products * by_products;
    error.squared_value += exact * exact;
  }
  return error;
}

}  // namespace

HalfSumError measure_half_sums(const Node& node, const Results& results) {
  const Array& output = results.tensors[node.output];
  if (const auto* conv = node.as<Conv>()) {
    return measure(*conv, results.tensors[node.inputs[0]], output);
  }
  if (const auto* depthwise = node.as<Depthwise>()) {
    return measure(*depthwise, results.tensors[node.inputs[0]], output);
  }
  return {};
}

}  // namespace ocrc::compiler
