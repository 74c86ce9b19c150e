// Appends nodes to a graph, and moves data where a view is not laid out as an operation needs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/import/view.h"

namespace ocrc::compiler {

// An NCHW value whose tensor has H and W as its rows and columns, or the other way round.
struct Image {
  TensorId tensor = kNoTensor;
  bool transposed = false;

  // Reorders a [height, width] pair to [rows, columns].
  template <typename T>
  [[nodiscard]] std::array<T, 2> oriented(std::array<T, 2> pair) const {
    return transposed ? std::array{pair[1], pair[0]} : pair;
  }
};

// The last axis is its channels, and the others are its rows.
Tensor row_major_tensor(const Shape& shape);

class Builder {
 public:
  explicit Builder(Graph& graph) : graph_(&graph) {}

  // New nodes take this name.
  void set_origin(std::string name) { origin_ = std::move(name); }

  // Import sees a batch of one, where an operation across the batch looks harmless.
  void set_item_axis(std::optional<int> axis) { item_axis_ = axis; }
  void note_items_are_mixed() { graph_->batch_axis = false; }
  // Of the node's input: axes [first, last).
  void note_axes_are_mixed(int first, int last) {
    if (item_axis_ && first <= *item_axis_ && *item_axis_ < last) note_items_are_mixed();
  }

  [[nodiscard]] Tensor tensor(TensorId id) const { return graph_->tensors[id]; }
  TensorId append(Operation operation, std::vector<TensorId> inputs, Tensor output);
  // The result is laid out as `like`, which must be whole.
  View pointwise(Expression expression, const View& like);
  View fill(const Constant& constant);
  // The tensor itself if `sources` changes nothing, and the same result for the same choice.
  TensorId select(TensorId id, const std::vector<int>& sources);

  // The same value with no multiplication owed.
  View scaled(const View& view);
  // The same value over a tensor of exactly its elements.
  View whole(const View& view);
  // Whole, with axes [first, last) running over the channels in order and the rest over pixels.
  View with_channels(const View& view, int first, int last);
  // The view of `id`, which has the pixels of with_channels' result and `channels` on `axis`.
  [[nodiscard]] View replace_channels(View view, int axis, TensorId id) const;

  // Copies the elements in row-major order into a new tensor.
  TensorId copy(const View& view, Tensor output);
  // A tensor of the elements in row-major order: the view's own, if it is one already.
  TensorId in_order(const View& view, int channels);
  // A copy in the layout of `like`, which is whole and has the same shape.
  View laid_out_like(const View& view, const View& like);
  [[nodiscard]] View row_major_view(TensorId id, const Shape& shape) const;
  // A copy in row-major order, which any reshape or slice can index.
  View flattened(const View& view, const Shape& shape);
  // Copies only if it must.
  View reshaped(const View& view, const Shape& shape);

  // Takes [1, C, H, W], or [1, C, W] as an image one pixel high.
  Image image(const View& view);
  [[nodiscard]] View view_of_image(Image image, int rank) const;

 private:
  Graph* graph_;
  std::string origin_;
  std::optional<int> item_axis_;
  std::map<std::pair<TensorId, std::vector<int>>, TensorId> selections_;
};

}  // namespace ocrc::compiler
