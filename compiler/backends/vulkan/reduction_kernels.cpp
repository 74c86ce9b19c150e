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
  const Node& mean = *fusion.stages[0].node;
  const Tensor& source = writer.tensor(mean.inputs[0]);
  const Partials partials = writer.storage().partials.at(&mean);
  const int layers = static_cast<int>(fusion.stages.size()) - 1;
  constexpr int kVectorWords = kMostGateWidth / 4;
  const Target& target = writer.target();
  const int vector_bytes = std::max(layers, 1) * kVectorWords * kWordBytes;
  const int threads = std::min({target.max_workgroup_invocations, 4 * target.workgroup_size,
                                (target.max_shared_bytes - vector_bytes) / slots_shared_bytes(1)});
  const bool half = std::ranges::all_of(fusion.stages, [](const Stage& stage) {
    const Conv* conv = stage.node->as<Conv>();
    return conv == nullptr || conv->half_weights;
  });

  writer.push_sizes();
  for (const Stage& stage : fusion.stages) {
    const Conv* conv = stage.node->as<Conv>();
    const int width = writer.tensor(stage.value()).channels;
    writer.size(width);
    writer.size(conv != nullptr ? writer.add_matrices(conv->weights, 1, 1, width, half) : 0);
    writer.size(conv != nullptr ? writer.add_floats(conv->bias) : 0);
  }
  const int words = static_cast<int>(writer.kernel().weight_bytes) / kWordBytes;
  writer.define({{"LAST_WORD", writer.size(std::max(words - 1, 0))}});
  writer.bind({fb::Space::Arena, partials.buffer}, "vec4 partials[]");
  writer.define({{"LAYERS", layers},
                 {"VECTOR_WORDS", kVectorWords},
                 {"layer_weights", half && layers > 0 ? "half_weights" : "float_weights"},
                 {"SOURCE_RAGGED", source.rows.ragged},
                 {"SOURCE_UNIT_PIXELS",
                  formatted("({} * {})", writer.size(static_cast<int>(source.pixels().count)).text,
                            Literal(Dim{1, false, source.columns.cross}).text)},
                 {"SOURCE_TILE_PIXELS", writer.size(partials.tile_pixels)}});
  write_epilogue(
      writer, "hidden",
      layers == 2 ? fusion.stages[1] : Stage{&mean, read_only(mean.output), mean.output});
  write_finish(writer, fusion.stages.back(), true, false);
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
