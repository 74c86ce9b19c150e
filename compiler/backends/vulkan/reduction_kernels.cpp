// The kernels whose threads combine their results through kernels/parts/slots.glsl.
#include <bit>

#include "compiler/backends/vulkan/expression_code.h"
#include "compiler/backends/vulkan/families.h"
#include "compiler/backends/vulkan/kernel_parts.h"

namespace ocrc::compiler {
namespace {

// `jobs` for each item, each shared by `slots` threads.
Kernel finish_in_slots(KernelWriter writer, std::string family, Dim jobs, int slots) {
  const int threads = std::max(writer.target().workgroup_size, slots);
  writer.define({{"SLOTS", slots}});
  writer.kernel().grid_x = batch_extent(jobs, threads / slots);
  writer.kernel().shared_bytes = slots_shared_bytes(threads);
  return std::move(writer).finish(std::move(family), threads);
}

int slots_for(int terms, int most) {
  return std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(terms))), most);
}

}  // namespace

Kernel gate_kernel(KernelWriter writer, const Fusion& fusion) {
  constexpr int kLoadsAtOnce = 4;
  const Node& mean = *fusion.stages[0].node;
  const Tensor source = writer.tensor(mean.inputs[0]);
  const Partials partials = writer.storage().partials.at(&mean);
  const Target& target = writer.target();
  const auto layers = std::span(fusion.stages).subspan(1);
  int vector_bytes = 0;
  for (const Stage& layer : layers)
    vector_bytes += 2 * kWordBytes * writer.tensor(layer.node->inputs[0]).groups();
  const int threads = std::min({target.max_workgroup_invocations, 4 * target.workgroup_size,
                                (target.max_shared_bytes - vector_bytes) / slots_shared_bytes(1)});
  const int mean_lanes = std::min(source.groups(), threads);
  const auto terms = static_cast<int>(typical_pixels(writer.graph(), source) /
                                      writer.graph().typical.items / partials.tile_pixels);
  const int mean_slots = std::clamp(ceil_div(terms, kLoadsAtOnce), 1, threads / mean_lanes);
  writer.bind({fb::Space::Arena, partials.buffer}, "vec4 partials[]");
  writer.define({{"LAYERS", static_cast<int>(layers.size())},
                 {"MEAN_GROUPS", source.groups()},
                 {"MEAN_LANES", mean_lanes},
                 {"MEAN_SLOTS", mean_slots},
                 {"SOURCE_RAGGED", source.rows.ragged},
                 {"SOURCE_UNIT_PIXELS", Dim{source.pixels().count, false, source.columns.cross}},
                 {"SOURCE_TILE_PIXELS", partials.tile_pixels}});
  if (layers.size() == 2) write_epilogue(writer, "hidden", layers[0]);
  write_finish(writer, fusion.stages.back(), true, false);
  writer.include("parts/slots.glsl");
  writer.include("parts/finish.glsl");
  // From the last, which the one before hands its results to.
  for (size_t i = layers.size(); i-- > 0;) {
    const Conv& conv = *layers[i].node->as<Conv>();
    const int inputs = writer.tensor(layers[i].node->inputs[0]).channels;
    const Tensor output = writer.tensor(layers[i].value());
    const int lanes = std::min(output.groups(), threads);
    const int slots = std::min(threads / lanes, ceil_div(inputs, kLoadsAtOnce));
    const int own_terms = round_up(ceil_div(inputs, slots), kLoadsAtOnce);
    writer.instantiate(
        "parts/gate_layer.glsl", i == 0 ? "first" : "second",
        {{"INPUTS", inputs},
         {"GROUPS", output.groups()},
         {"LANES", lanes},
         {"SLOTS", slots},
         {"TERMS", own_terms},
         {"WEIGHTS", writer.add_matrices(conv.weights, inputs, slots * own_terms, output.channels,
                                         conv.half_weights)},
         {"BIAS", writer.add_floats(conv.bias)},
         {"layer_weights", conv.half_weights ? "half_weights" : "float_weights"},
         {"RESULT(place, group, sums)", i + 1 == layers.size()
                                            ? "finish(place, group, sums)"
                                            : "second_take(group, hidden(place, group, sums))"}});
  }
  writer.kernel().grid_x = batch_extent({});
  writer.kernel().shared_bytes = slots_shared_bytes(threads) + vector_bytes;
  return std::move(writer).finish("gate", threads);
}

Kernel dense_kernel(KernelWriter writer, const Fusion& fusion) {
  const Node& node = *fusion.stages[0].node;
  const Conv& conv = *node.as<Conv>();
  const Tensor input = writer.tensor(node.inputs[0]);
  const Tensor output = writer.tensor(node.output);
  std::vector<uint32_t> order;
  for_each_position({output.groups(), kGroupChannels, input.groups()}, [&](const Ints& at) {
    const int64_t from = at[2] * kGroupChannels + at[1];
    for (int64_t to = at[0] * kGroupChannels; to < (at[0] + 1) * kGroupChannels; ++to) {
      const bool exists = from < input.channels && to < output.channels;
      order.push_back(exists ? from * output.channels + to : kPadding);
    }
  });
  writer.bind_input(node.inputs[0], "input");
  writer.define({{"GROUPS", output.groups()},
                 {"INPUT_GROUPS", input.groups()},
                 {"BIAS", writer.add_floats(conv.bias)},
                 {"WEIGHTS", writer.add_weights(conv.weights, std::move(order), conv.half_weights)},
                 {"layer_weights", conv.half_weights ? "half_weights" : "float_weights"}});
  write_finish(writer, fusion.stages[0], true, false);
  const int slots = slots_for(input.groups(), writer.target().workgroup_size);
  return finish_in_slots(std::move(writer), "dense", {output.groups()}, slots);
}

Kernel across_channels_kernel(KernelWriter writer, const Fusion& fusion) {
  using enum AcrossChannels::Kind;
  const Node& node = *fusion.stages[0].node;
  const AcrossChannels& operation = *node.as<AcrossChannels>();
  const Tensor input = writer.tensor(node.inputs[0]);
  writer.bind_input(node.inputs[0], "input");
  writer.define({{"KIND", static_cast<int>(operation.kind)},
                 {"KIND_SUM", static_cast<int>(kSum)},
                 {"KIND_MAX", static_cast<int>(kMax)},
                 {"KIND_SOFTMAX", static_cast<int>(kSoftmax)},
                 {"KIND_LAYER_NORM", static_cast<int>(kLayerNorm)},
                 {"EPSILON", operation.epsilon},
                 {"INPUT_CHANNELS", input.channels},
                 {"INPUT_GROUPS", input.groups()}});
  write_finish(writer, fusion.stages[0], true, false);
  return finish_in_slots(std::move(writer), "across_channels", input.pixels(),
                         slots_for(input.groups(), 64));
}

Kernel attention_kernel(KernelWriter writer, const Fusion& fusion) {
  const Node& node = *fusion.stages[0].node;
  const Attention& attention = *node.as<Attention>();
  const Dim steps = writer.tensor(node.output).pixels();
  // A line is short, and comes among many. One long sequence must fill the GPU alone.
  const int slots = !steps.open() && steps.count > 128 ? 16 : 4;
  writer.bind_input(node.inputs[0], "input");
  writer.define({{"HEADS", attention.heads},
                 {"HEAD_GROUPS", attention.head_size / kGroupChannels},
                 {"SCALE", attention.scale}});
  write_finish(writer, fusion.stages[0], true, false);
  return finish_in_slots(std::move(writer), "attention", steps * Dim{attention.heads}, slots);
}

Kernel argmax_kernel(KernelWriter writer, const Fusion& fusion) {
  const Tensor logits = writer.tensor(fusion.result());
  const Partials partials = writer.storage().partials.at(fusion.sink);
  const int port = writer.storage().port_of(*fusion.sink);
  writer.bind({fb::Space::Arena, partials.buffer}, "uvec4 partials[]");
  writer.bind({fb::Space::Port, port, true}, "uint classes[]");
  writer.bind({fb::Space::Port, port + 1, true}, "vec2 scores[]");
  writer.bind({fb::Space::Port, port + 2, true}, "uint substitutes[]");
  writer.bind({fb::Space::Port, port + 3, true}, "float substitute_scores[]");
  writer.define({{"PARTS", partials.records}, {"CLASSES", logits.channels}});
  // A thread holds all its records at once.
  const int slots =
      slots_for(ceil_div(partials.records, 8), has_few_registers(writer.target()) ? 8 : 4);
  return finish_in_slots(std::move(writer), "argmax", logits.pixels(), slots);
}

}  // namespace ocrc::compiler
