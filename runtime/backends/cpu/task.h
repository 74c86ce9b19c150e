// What a kernel is given: one operation, some rows of one item, and memory to work in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/base/numbers.h"
#include "schemas/plan_generated.h"

namespace ocrc::runtime::cpu {

constexpr int kGroupChannels = 8;
constexpr int kWidestLanes = 16;
constexpr uint32_t kMostInputs = 4;
constexpr uint32_t kMostOperands = 8;
constexpr uint32_t kMostPorts = 4;
// A product packs and finishes this many pixels at a time.
constexpr int kStripPixels = 96;
// A product that classifies keeps about this many logits of each pixel at a time.
constexpr int kLogitChunk = 128;
// Of each term of an expression.
constexpr int kTermFloats = 1024;

constexpr int padded(int channels) { return round_up(channels, kGroupChannels); }

struct ItemSize {
  uint32_t granules = 1;
  uint32_t cross = 1;

  [[nodiscard]] int of(const fb::Dimension& dimension) const {
    const fb::Per per = dimension.per();
    return static_cast<int>(dimension.count() *
                            (per == fb::Per::Granule || per == fb::Per::Cell ? granules : 1) *
                            (per == fb::Per::Cross || per == fb::Per::Cell ? cross : 1));
  }
};

// One item's tensor. A window holds `capacity` rows in a ring, whose first slot is row `origin`.
struct View {
  float* base;
  int origin;
  int capacity;
  int rows;
  int columns;
  int channels;
  size_t stride;  // floats from one pixel to the next

  [[nodiscard]] float* row(int index) const {
    const int slot = index - origin;
    return base + static_cast<size_t>(slot < capacity ? slot : slot - capacity) * columns * stride;
  }
  [[nodiscard]] float* at(int row_index, int column) const {
    return row(row_index) + column * stride;
  }
  [[nodiscard]] int pixels() const { return rows * columns; }
};

// A product's weights as a matrix of taps * channels rows, each tap padded to whole groups.
struct ProductShape {
  int taps;
  int inputs;
  int outputs;

  [[nodiscard]] int depth() const { return taps * padded(inputs); }
  [[nodiscard]] int width() const { return round_up(outputs, kWidestLanes); }
};

// An operation, and what was prepared for it at load.
struct Operation {
  const fb::CpuOperation* spec = nullptr;
  ProductShape shape{};
  // For each of a convolution's output channels: its bias; then, for int8, its scale, and the sum
  // of its weights.
  float* channel_values = nullptr;
  void* weights = nullptr;             // in the order that the kernel reads them
  float* constants = nullptr;          // a padded pixel for each constant term
  const fb::Matrix* matrix = nullptr;  // where it is read as the plan stores it
};

// Rows `first` to `end` follow one another in memory, in the output and in all that is read pixel
// for pixel.
struct Task {
  const Operation* operation;
  int first;
  int end;
  View output;
  View inputs[kMostInputs];
  View operands[kMostOperands];
  ItemSize size;
  uint8_t* ports[kMostPorts];  // this item's part of each
  size_t port_bytes;           // of the first
  const uint32_t* allowed;     // as in Space.Allowed; null for no limit
  float* scratch;              // for the kernel
  float* term_scratch;         // for the expression

  [[nodiscard]] const fb::CpuOperation& spec() const { return *operation->spec; }
  [[nodiscard]] int pixels() const { return (end - first) * output.columns; }
};

// Calls visit(row, column, the output pixel).
template <typename Visit>
void for_pixels(const Task& task, const Visit& visit) {
  for (int row = task.first; row < task.end; ++row) {
    float* to = task.output.row(row);
    for (int column = 0; column < task.output.columns; ++column, to += task.output.stride) {
      visit(row, column, to);
    }
  }
}

// The input positions that `outputs` positions cover together.
inline int span_of(const fb::CpuAxis& axis, int outputs) {
  return static_cast<int>((outputs - 1) * axis.stride() + (axis.size() - 1) * axis.dilation() + 1);
}

inline bool is_dense(const fb::CpuAxis& axis) {
  return axis.size() == 1 && axis.stride() == 1 && axis.pad() == 0;
}

// Each output pixel mixes the channels of the same input pixel.
inline bool is_dense(const fb::CpuWindow& window, const View& input, const View& output) {
  return is_dense(window.rows()) && is_dense(window.columns()) && input.rows == output.rows &&
         input.columns == output.columns;
}

// The kernels of one instruction set.
struct Kernels {
  // Of a product's weights, in each 32 bits; by fb::CpuOperands.
  int weights_in_word[3];
  // Fills in the channel values and the weights of a convolution.
  void (*prepare)(Operation& operation, const fb::Matrix& matrix);
  void (*run)(const Task& task);
};

}  // namespace ocrc::runtime::cpu
