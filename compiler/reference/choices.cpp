#include "compiler/reference/choices.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace ocrc::compiler {
namespace {

std::optional<size_t> index_of(float value, size_t size) {
  if (value >= 0 && value < static_cast<double>(size)) return static_cast<size_t>(value);
  return std::nullopt;
}

// From the largest. A NaN comes last.
std::vector<int> order_of(std::span<const float> values) {
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int one, int other) {
    return values[one] > values[other] || (std::isnan(values[other]) && !std::isnan(values[one]));
  });
  return order;
}

float overlap(std::span<const float> one, std::span<const float> other) {
  const float height = std::min(one[2], other[2]) - std::max(one[0], other[0]);
  const float width = std::min(one[3], other[3]) - std::max(one[1], other[1]);
  if (height <= 0 || width <= 0) return 0;
  const auto area = [](auto box) { return (box[2] - box[0]) * (box[3] - box[1]); };
  return height * width / (area(one) + area(other) - height * width);
}

}  // namespace

void pick_rows(const Array& indices, const Array* weights, std::span<const float> table,
               Array& output) {
  const size_t width = output.channels;
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    for (int tap = 0; tap < indices.channels; ++tap) {
      const auto row = index_of(indices.pixel(pixel)[tap], table.size() / width);
      const float weight = weights != nullptr ? weights->pixel(pixel)[tap] : 1;
      for (size_t i = 0; row && i < width; ++i)
        output.pixel(pixel)[i] += weight * table[*row * width + i];
    }
  }
}

void pick_channels(const Array& values, const Array& indices, Array& output) {
  output.generate([&](int row, int column, int channel) {
    const auto index = index_of(indices.at(row, column)[channel], values.channels);
    return index ? values.at(row, column)[*index] : 0;
  });
}

void scatter(Scatter::Merge merge, const Array& indices, const Array& updates, Array& output) {
  using enum Function;
  const Function function =
      std::array{kRead, kAdd, kMul, kMin, kMax}.at(static_cast<size_t>(merge));
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    for (int i = 0; i < indices.channels; ++i) {
      const auto index = index_of(indices.pixel(pixel)[i], output.channels);
      if (!index) continue;
      float& value = output.pixel(pixel)[*index];
      value = evaluate(function, updates.pixel(pixel)[i], value);
    }
  }
}

void rank(const Array& values, Array& output) {
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    float place = 0;
    for (const int channel : order_of(values.pixel(pixel))) output.pixel(pixel)[channel] = place++;
  }
}

void suppress(const Array& boxes, const Array& scores, const Array& limits, Array& output) {
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    const int image = pixel / output.columns;
    std::vector<int> kept;
    for (const int box : order_of(scores.pixel(pixel))) {
      if (!(scores.pixel(pixel)[box] > limits.values[1]) || std::ssize(kept) == output.channels)
        break;
      if (std::ranges::any_of(kept, [&](int other) {
            return overlap(boxes.at(image, box), boxes.at(image, other)) > limits.values[0];
          })) {
        continue;
      }
      output.pixel(pixel)[kept.size()] = static_cast<float>(box + 1);
      kept.push_back(box);
    }
  }
}

}  // namespace ocrc::compiler
