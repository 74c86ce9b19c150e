#include "compiler/schedule/storage.h"

#include <algorithm>
#include "compiler/reference/probes.h"

namespace ocrc::compiler {

int64_t bytes_per_cell(const Tensor& tensor) {
  return tensor.pixels().count * tensor.groups() * (tensor.half ? 1 : 2) * kWordBytes;
}

Storage::Storage(const Graph& graph) : graph_(&graph) {
  using enum fb::Element;
  constexpr Dim kFloat{sizeof(float)};
  for (const Node& node : graph.nodes) {
    const Dim pixels = node.inputs.empty() ? Dim{} : graph.tensors[node.inputs[0]].pixels();
    if (const auto* input = node.as<Input>()) {
      ports_.push_back(
          {input->name, false, F32, product(input->shape) * kFloat, input->shape, &node});
    } else if (const auto* output = node.as<Output>()) {
      ports_.push_back(
          {output->name, true, F32, product(output->shape) * kFloat, output->shape, &node});
    } else if (node.as<SampleImage>() != nullptr) {
      ports_.push_back({"picture", false, U8, {0}, {}, &node});
      const int ribs = ribs_in_granule(graph);
      ports_.push_back({"samples", false, U32, {sample_bytes(ribs), ribs != 0}, {}, &node});
    } else if (node.as<MapOutput>() != nullptr) {
      ports_.push_back({"map", true, U8, pixels * Dim{kMapBlock * kMapBlock}, {}, &node});
    } else if (node.as<ArgMax>() != nullptr) {
      ports_.push_back({"classes", true, U32, pixels * Dim{sizeof(uint32_t)}, {}, &node});
      ports_.push_back({"scores", true, F32, pixels * Dim{2} * kFloat, {}, &node});
      ports_.push_back({"substitutes", true, U32, pixels * Dim{sizeof(uint32_t)}, {}, &node});
      ports_.push_back({"substitute_scores", true, F32, pixels * kFloat, {}, &node});
    }
  }
}

Placement Storage::place(TensorId tensor) {
  if (const auto found = placements_.find(tensor); found != placements_.end()) return found->second;
  if (const Node& producer = graph_->producer(tensor); producer.slices_in_place()) {
    Placement placement = place(producer.inputs[0]);
    placement.first_group += producer.as<Select>()->sources[0] / kGroupChannels;
    return placements_[tensor] = placement;
  }
  if (const Node& producer = graph_->producer(tensor); producer.as<Update>() != nullptr)
    return placements_[tensor] = place(producer.inputs[1]);
  for (const Node* reader : graph_->readers(tensor)) {
    if (!reader->joins_in_place()) continue;
    Placement placement = place(reader->output);
    for (size_t i = 0; reader->inputs[i] != tensor; ++i) {
      placement.first_group += graph_->tensors[reader->inputs[i]].groups();
    }
    return placements_[tensor] = placement;
  }
  const Tensor& own = graph_->tensors[tensor];
  return placements_[tensor] = {add_buffer(bytes_per_cell(own)), 0, own.groups()};
}

int Storage::add_buffer(int64_t bytes_per_cell) {
  constexpr int64_t kLargestOffsetAlignment = 256;
  buffer_bytes_.push_back(round_up(bytes_per_cell, kLargestOffsetAlignment));
  return static_cast<int>(buffer_bytes_.size()) - 1;
}

int Storage::port_of(const Node& node) const {
  return static_cast<int>(std::ranges::find(ports_, &node, &Port::node) - ports_.begin());
}

}  // namespace ocrc::compiler
