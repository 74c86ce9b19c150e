// An ONNX value as a way of indexing an IR tensor. Reshape, Transpose and Slice change only this.
#pragma once

#include <optional>
#include <vector>

#include "compiler/import/constant.h"
#include "compiler/ir/graph.h"

namespace ocrc::compiler {

using Factors = std::vector<Factor>;

struct View {
  TensorId tensor = kNoTensor;
  std::vector<Factors> axes;  // one list for each ONNX axis; empty where its size is 1
  std::array<int64_t, 3> offset{};
  float scale = 1;  // a multiplication that is still owed, so that attention can absorb it

  [[nodiscard]] int rank() const { return static_cast<int>(axes.size()); }
  [[nodiscard]] Shape shape() const;
  // The factors of axes [first, last), with neighbours joined where they can be.
  [[nodiscard]] Factors factors(int first, int last) const;
  [[nodiscard]] IndexMap index_map() const { return {factors(0, rank()), offset}; }
  // True when it reaches every position along a tensor's axis exactly once.
  [[nodiscard]] bool covers(const Tensor& viewed, Axis axis) const;
  [[nodiscard]] bool covers_pixels(const Tensor& viewed) const {
    return covers(viewed, kRow) && covers(viewed, kColumn);
  }

  [[nodiscard]] View transposed(const Ints& permutation) const;
  // Repeats axes of size 1, and adds leading ones, as broadcasting does.
  [[nodiscard]] View expanded(const Shape& new_shape) const;
  // These two are empty where the result cannot be indexed by strides.
  [[nodiscard]] std::optional<View> reshaped(const Shape& new_shape) const;
  [[nodiscard]] std::optional<View> sliced(int axis, int64_t start, int64_t count,
                                           int64_t step) const;
};

// A whole tensor with one ONNX axis for each of `order`.
View view_of(TensorId id, const Tensor& tensor, const std::vector<Axis>& order);

bool only_channels(const Factors& factors);
bool only_pixels(const Factors& factors);
// The channel that each index reaches, for factors that are all channels.
std::vector<int> channels_reached(const Factors& factors, int64_t offset);

}  // namespace ocrc::compiler
