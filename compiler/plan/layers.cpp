#include "compiler/plan/layers.h"

#include "compiler/ir/print.h"
#include "compiler/plan/plan_writer.h"

namespace ocrc::compiler {
namespace {

using flatbuffers::Offset;

Offset<fb::Layer> write_layer(flatbuffers::FlatBufferBuilder& builder, const Graph& graph,
                              const Node& node, const LayerFacts& facts, bool half) {
  std::vector<Offset<flatbuffers::String>> names;
  for (const std::string& name : facts.origins.names_of(node)) {
    names.push_back(builder.CreateSharedString(name));
  }
  const auto kind = builder.CreateSharedString(kind_of(node));
  WidthChoice choice =
      half && node.output != kNoTensor ? facts.widths.at(node.output) : WidthChoice{};
  // Widened by avoid_subnormals, for this variant.
  if (choice.width == fb::Width::Half && !graph.tensors[node.output].half)
    choice.width = choice.weights_need_subnormals ? fb::Width::WideWeights : fb::Width::TooSmall;
  return fb::CreateLayer(builder, kind, builder.CreateVector(names), choice.width, choice.peak);
}

Offset<fb::StoredTensor> write_result(flatbuffers::FlatBufferBuilder& builder,
                                      const Program& program, const Work& work) {
  if (work.result == kNoTensor) return {};
  const Tensor& tensor = program.graph->tensors[work.result];
  const fb::Binding where = binding_of(program, {fb::Space::Arena, work.placement.buffer});
  const fb::Extent pixels = batch_extent(tensor.pixels());
  return fb::CreateStoredTensor(
      builder, builder.CreateSharedString(tensor_key(*program.graph, work.result)), &where,
      tensor.half ? fb::Element::F16 : fb::Element::F32, &pixels, tensor.channels,
      work.placement.first_group * kGroupChannels, work.placement.pixel_groups * kGroupChannels);
}

}  // namespace

Offset<fb::StepSource> write_step_source(flatbuffers::FlatBufferBuilder& builder,
                                         const Program& program, const Kernel& kernel,
                                         const LayerFacts& facts, bool half) {
  const Work& work = program.work.at(kernel.fusion);
  std::vector<Offset<fb::Layer>> layers;
  for (const Node* node : work.nodes)
    layers.push_back(write_layer(builder, *program.graph, *node, facts, half));
  uint64_t writes = 0;
  for (size_t i = 0; i < kernel.buffers.size(); ++i) {
    if (kernel.buffers[i].written)
      writes |= uint64_t{1} << ((program.cpu_steps.empty() ? kStandardBindings : 0) + i);
  }
  const auto result = write_result(builder, program, work);
  return fb::CreateStepSource(builder, builder.CreateVector(layers), writes, result);
}

}  // namespace ocrc::compiler
