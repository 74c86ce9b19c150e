// A network as a list of nodes in the order they run. It describes one item of a batch.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/operations.h"

namespace ocrc::compiler {

// On the GPU, channels are stored in zero-padded groups of this many.
constexpr int kGroupChannels = 8;

struct Tensor {
  Dim rows;     // may be ragged
  Dim columns;  // may be open across, if the rows are ragged
  int channels = 0;
  bool half = false;  // stored as FP16

  [[nodiscard]] Dim pixels() const { return rows * columns; }
  [[nodiscard]] Dim extent(Axis axis) const {
    return std::array{rows, columns, Dim{channels}}.at(axis);
  }
  [[nodiscard]] int groups() const { return ceil_div(channels, kGroupChannels); }
  [[nodiscard]] bool same_pixels(const Tensor& other) const {
    return rows == other.rows && columns == other.columns;
  }
  [[nodiscard]] Tensor with_channels(int count) const { return {rows, columns, count}; }
};

struct Node {
  std::string name;  // of the ONNX node that it came from
  Operation operation;
  std::vector<TensorId> inputs;  // for Pointwise, its expression's tensors()
  TensorId output = kNoTensor;   // none for a node that writes a port

  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&operation);
  }
  template <typename T>
  T* as() {
    return std::get_if<T>(&operation);
  }
  [[nodiscard]] const Expression* expression() const {
    return as<Pointwise>() != nullptr ? &as<Pointwise>()->expression : nullptr;
  }
  // Null unless it is a convolution.
  [[nodiscard]] const std::vector<float>* weights() const {
    if (const auto* conv = as<Conv>()) return &conv->weights;
    return as<Depthwise>() != nullptr ? &as<Depthwise>()->weights : nullptr;
  }
  // Those, or any others that a plan stores as a matrix.
  [[nodiscard]] const std::vector<float>* matrix() const {
    if (const auto* layer = as<Recurrence>()) return &layer->weights;
    const auto* pick = as<PickRows>();
    return pick != nullptr && !pick->table.empty() ? &pick->table : weights();
  }
  [[nodiscard]] bool writes_state() const {
    return as<Carry>() != nullptr || as<Update>() != nullptr;
  }
  [[nodiscard]] bool joins_in_place() const {
    return as<Concat>() != nullptr && !as<Concat>()->apart;
  }
  [[nodiscard]] bool slices_in_place() const {
    return as<Select>() != nullptr && as<Select>()->in_place;
  }
  // Otherwise its result lies in its inputs' buffers.
  [[nodiscard]] bool needs_kernel() const { return as<Concat>() == nullptr && !slices_in_place(); }
  void set_expression(Expression expression) {
    inputs = expression.tensors();
    operation = Pointwise{std::move(expression)};
  }
};

// What a run usually holds, which tiles are chosen for.
struct TypicalBatch {
  int items = 1;
  int length = 1024;  // input pixels of each along the ragged axis, if there is one
  int across = 768;   // likewise along the other open axis
};

constexpr TypicalBatch kTypicalLines = {.items = 48, .length = 320};

struct Graph {
  std::string name;  // the program's, in the plan
  TypicalBatch typical;
  bool loads_on_first_use = false;
  std::vector<Tensor> tensors;
  std::vector<Node> nodes;
  int granule = 1;         // input pixels in one granule of an open size
  bool batched = true;     // false: a run holds one item, so kernels need no granule table
  bool batch_axis = true;  // every port has an axis that counts items

  TensorId add_tensor(Tensor tensor);
  TensorId append(std::string node_name, Operation operation, std::vector<TensorId> inputs,
                  Tensor output);

  [[nodiscard]] const Node& producer(TensorId tensor) const;
  Node& producer(TensorId tensor);
  [[nodiscard]] std::vector<const Node*> readers(TensorId tensor) const;
  // Null unless exactly one node reads it.
  [[nodiscard]] const Node* sole_reader(TensorId tensor) const;
  Node* sole_reader(TensorId tensor);
  // A convolution that mixes the channels of each pixel and nothing else.
  [[nodiscard]] bool is_dense(const Node& node) const;

  // The tensors whose buffers hold `tensor`: itself, or the parts of a Concat that keeps them
  // apart.
  [[nodiscard]] std::vector<TensorId> pieces(TensorId tensor) const;

  // Every reader of `from` reads `to` instead.
  void redirect(TensorId from, TensorId to);
  // Drops the nodes that no port depends on.
  void remove_dead_nodes();
};

// Loops divide a graph into sections, which run one after another. For each node, that is 3k
// outside any loop, with the Carry nodes of the next; 3k + 1 in its body; and 3k + 2 among its
// Updates.
std::vector<int> sections_of(const Graph& graph);
constexpr bool is_in_loop(int section) { return section % 3 != 0; }

// What a tensor has in the graph's typical batch. Tiles are chosen for this size once, so that
// results never depend on the batch. A unit is a granule, or an item where the rows are not ragged.
double typical_units(const Graph& graph, const Tensor& tensor);
double typical_unit_pixels(const Graph& graph, const Tensor& tensor);
double typical_pixels(const Graph& graph, const Tensor& tensor);

// The [width, height] in picture pixels of an item of a graph that starts with SampleImage.
Pair sampled_size(const Graph& graph, int granules, int cross);

}  // namespace ocrc::compiler
