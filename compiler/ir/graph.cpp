#include "compiler/ir/graph.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/error.h"

namespace ocrc::compiler {

TensorId Graph::add_tensor(Tensor tensor) {
  const int64_t elements = (tensor.pixels() * Dim{tensor.groups()} * Dim{kGroupChannels}).count;
  if (tensor.rows.count <= 0 || tensor.columns.count <= 0 || tensor.channels <= 0) {
    fail("a tensor would be empty.\n  Give the input a larger size with --shape.");
  }
  if (elements >= kMostElements) {
    fail("a tensor would hold {} elements; the limit is {}.\n  Use a smaller --shape.", elements,
         kMostElements - 1);
  }
  // The compiler keeps lists with an entry for each channel.
  constexpr int kMostChannels = 1 << 24;
  if (tensor.channels > kMostChannels) {
    fail("a tensor would have {} channels; the limit is {}.\n  Use a smaller --shape.",
         tensor.channels, kMostChannels);
  }
  tensors.push_back(tensor);
  return static_cast<TensorId>(tensors.size()) - 1;
}

TensorId Graph::append(std::string node_name, Operation operation, std::vector<TensorId> inputs,
                       Tensor output) {
  const TensorId id = add_tensor(output);
  nodes.push_back({std::move(node_name), std::move(operation), std::move(inputs), id});
  return id;
}

const Node& Graph::producer(TensorId tensor) const {
  const auto found = std::ranges::find(nodes, tensor, &Node::output);
  ensure(found != nodes.end(), "a tensor has no producer");
  return *found;
}

Node& Graph::producer(TensorId tensor) {
  return nodes[&std::as_const(*this).producer(tensor) - nodes.data()];
}

std::vector<const Node*> Graph::readers(TensorId tensor) const {
  std::vector<const Node*> found;
  for (const Node& node : nodes) {
    if (std::ranges::count(node.inputs, tensor) > 0) found.push_back(&node);
  }
  return found;
}

const Node* Graph::sole_reader(TensorId tensor) const {
  const auto found = readers(tensor);
  return found.size() == 1 ? found[0] : nullptr;
}

Node* Graph::sole_reader(TensorId tensor) {
  const Node* found = std::as_const(*this).sole_reader(tensor);
  return found != nullptr ? &nodes[found - nodes.data()] : nullptr;
}

bool Graph::is_dense(const Node& node) const {
  const auto* conv = node.as<Conv>();
  return conv != nullptr && conv->window == Window{} &&
         tensors[node.inputs[0]].same_pixels(tensors[node.output]);
}

std::vector<TensorId> Graph::pieces(TensorId tensor) const {
  const Node& node = producer(tensor);
  return node.as<Concat>() != nullptr && !node.joins_in_place() ? node.inputs : std::vector{tensor};
}

void Graph::redirect(TensorId from, TensorId to) {
  for (Node& node : nodes) {
    if (std::ranges::count(node.inputs, from) == 0) continue;
    if (const Expression* expression = node.expression()) {
      node.set_expression(expression->inlining(from, read_only(to)));
    } else {
      std::ranges::replace(node.inputs, from, to);
    }
  }
}

void Graph::remove_dead_nodes() {
  std::vector<bool> needed(tensors.size());
  const auto is_dead = [&](const Node& node) {
    return node.output != kNoTensor && !needed[node.output] && node.as<Input>() == nullptr;
  };
  for (bool again = true; std::exchange(again, false);) {
    for (const Node& node : std::views::reverse(nodes)) {
      if (is_dead(node)) continue;
      for (const TensorId input : node.inputs) needed[input] = true;
    }
    // A state needs its Update, and a loop the one that ends it.
    bool loop_is_needed = false;
    for (const Node& node : nodes) {
      const auto* update = node.as<Update>();
      if (update == nullptr) continue;
      loop_is_needed = loop_is_needed || needed[node.inputs[1]];
      const bool ends = update->passes != 0 && std::exchange(loop_is_needed, false);
      if ((ends || needed[node.inputs[1]]) && !needed[node.output])
        needed[node.output] = again = true;
    }
  }
  std::erase_if(nodes, is_dead);
}

std::vector<int> sections_of(const Graph& graph) {
  std::vector<int> sections;
  int section = 0;
  const Node* before = nullptr;
  for (const Node& node : graph.nodes) {
    const auto leaves = [&]<typename T>(T) {
      return before != nullptr && before->as<T>() != nullptr && node.as<T>() == nullptr;
    };
    if (leaves(Carry{}) || leaves(Update{})) ++section;
    if (node.as<Update>() != nullptr && section % 3 == 1) ++section;
    sections.push_back(section);
    before = &node;
  }
  return sections;
}

double typical_units(const Graph& graph, const Tensor& tensor) {
  const double items = graph.typical.items;
  return tensor.rows.ragged ? items * graph.typical.length / graph.granule : items;
}

double typical_unit_pixels(const Graph& graph, const Tensor& tensor) {
  return static_cast<double>(tensor.pixels().count) *
         (tensor.columns.cross ? 1.0 * graph.typical.across / graph.granule : 1);
}

double typical_pixels(const Graph& graph, const Tensor& tensor) {
  return typical_units(graph, tensor) * typical_unit_pixels(graph, tensor);
}

Pair sampled_size(const Graph& graph, int granules, int cross) {
  const Node& node = graph.nodes[0];
  const auto& sample = std::get<SampleImage>(node.operation);
  const Tensor& tensor = graph.tensors[node.output];
  const int block = sample.blocked ? 2 : 1;
  const auto rows = static_cast<int>(tensor.rows.at(granules, cross)) * block;
  const auto columns = static_cast<int>(tensor.columns.at(granules, cross)) * block;
  return sample.transposed ? Pair{rows, columns} : Pair{columns, rows};
}

}  // namespace ocrc::compiler
