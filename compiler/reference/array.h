// One item's tensor on the CPU.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace ocrc::compiler {

struct Array {
  int rows = 0;
  int columns = 0;
  int channels = 0;
  std::vector<float> values;

  Array() = default;
  Array(int row_count, int column_count, int channel_count)
      : rows(row_count),
        columns(column_count),
        channels(channel_count),
        values(static_cast<size_t>(row_count) * column_count * channel_count) {}

  [[nodiscard]] int pixels() const { return rows * columns; }
  [[nodiscard]] bool contains(int row, int column) const {
    return row >= 0 && row < rows && column >= 0 && column < columns;
  }
  [[nodiscard]] std::span<const float> pixel(int index) const {
    return std::span(values).subspan(static_cast<size_t>(index) * channels, channels);
  }
  std::span<float> pixel(int index) {
    return std::span(values).subspan(static_cast<size_t>(index) * channels, channels);
  }
  [[nodiscard]] std::span<const float> at(int row, int column) const {
    return pixel(row * columns + column);
  }

  // Sets every element to value(row, column, channel).
  template <typename Value>
  void generate(const Value& value) {
    size_t next = 0;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        for (int channel = 0; channel < channels; ++channel) {
          values[next++] = value(row, column, channel);
        }
      }
    }
  }
};

}  // namespace ocrc::compiler
