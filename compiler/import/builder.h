// Appends nodes to a graph, and moves data where a view is not laid out as an operation needs.
#pragma once

#include <map>
#include <string>
#include <utility>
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

// The last axis is its channels, and the others are its rows; or, after an open one, its columns.
Tensor row_major_tensor(const Shape& shape);

class Builder {
 public:
  explicit Builder(Graph& graph) : graph_(&graph) {}

  // New nodes take this name.
  void set_origin(std::string name) { origin_ = std::move(name); }

  [[nodiscard]] Graph& graph() const { return *graph_; }

  // Import sees a batch of one, where an operation across the batch looks harmless. So it notes
  // which axes of its input each node mixes the positions of: [first, last).
  void note_axes_are_mixed(int first, int last) {
    if (!mixing_is_settled_) mixed_.emplace_back(first, last);
  }
  // For a node that is made of many steps, whose axes are not its input's.
  void mixes_only(int first, int last) {
    mixed_ = {{first, last}};
    mixing_is_settled_ = true;
  }
  void forget_mixing() {
    mixed_.clear();
    mixing_is_settled_ = false;
  }
  [[nodiscard]] bool mixes(int axis) const;
  void note_items_are_mixed() {
    if (std::exchange(graph_->batch_axis, false)) joins_items_ = origin_;
  }
  // The first node or port that did so.
  [[nodiscard]] const std::string& joins_items() const { return joins_items_; }

  [[nodiscard]] Tensor tensor(TensorId id) const { return graph_->tensors[id]; }
  TensorId append(Operation operation, std::vector<TensorId> inputs, Tensor output);
  // The result is laid out as `like`, which must be whole.
  View pointwise(Expression expression, const View& like);
  View fill(const Constant& constant);
  // A tensor with these channels in each of its pixels.
  TensorId repeated(std::vector<float> channels, const Tensor& pixels);
  // The tensor itself if `sources` changes nothing, and the same result for the same choice.
  TensorId select(TensorId id, const std::vector<int>& sources);

  // The same value with no multiplication owed.
  View scaled(const View& view);
  // The same value over a tensor of exactly its elements.
  View whole(const View& view);
  // Whole, with axes [first, last) running over the channels in order and the rest over pixels.
  View with_channels(const View& view, int first, int last);
  // Likewise for one axis, and with the same pixels for all. Their other axes must be alike.
  std::vector<View> along_channels(std::vector<View> views, int axis);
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

  // A tensor whose rows, columns and channels are the view's three axes.
  TensorId grid(const View& view);
  // Takes [1, C, H, W], or [1, C, W] as an image one pixel high.
  Image image(const View& view);
  [[nodiscard]] View view_of_image(Image image, int rank) const;

 private:
  Graph* graph_;
  std::string origin_;
  std::string joins_items_;
  std::vector<std::pair<int, int>> mixed_;
  bool mixing_is_settled_ = false;
  std::map<std::pair<TensorId, std::vector<int>>, TensorId> selections_;
};

}  // namespace ocrc::compiler
