#include "compiler/backends/vulkan/kernel_parts.h"

#include "compiler/backends/vulkan/expression_code.h"

namespace ocrc::compiler {
namespace {

template <typename Convolution>
bool write_convolution(KernelWriter& writer, const Node& node, const Convolution& convolution,
                       int rows, int padded_rows) {
  const Tensor& input = writer.tensor(node.inputs[0]);
  const Tensor& output = writer.tensor(node.output);
  const HalfSums sums = half_sums_of(writer.graph(), node, writer.target());
  const bool half_sums = sums == HalfSums::kAll;
  writer.bind_input(node.inputs[0], "input");
  write_window(writer, convolution.window, input, output);
  writer.define({{"WINDOW_BIAS", writer.add_floats(convolution.bias)},
                 {"WINDOW_WEIGHTS", writer.add_matrices(convolution.weights, rows, padded_rows,
                                                        output.channels, output.half)},
                 {"window_weights", writer.weight_reader(output.half)},
                 {"WindowSum", half_sums ? "HalfGroup" : "Group"},
                 {"HALF_PRODUCTS", sums != HalfSums::kNone},
                 {"HALF_SUMS", half_sums}});
  return half_sums;
}

}  // namespace

void write_window(KernelWriter& writer, const Window& window, const Tensor& input,
                  const Tensor& output) {
  for (const auto& [name, pair] : {std::pair{"WINDOW", window.size},
                                   {"STRIDE", window.stride},
                                   {"DILATION", window.dilation},
                                   {"PAD", window.pad}}) {
    writer.define(
        {{formatted("{}_ROWS", name), pair[0]}, {formatted("{}_COLUMNS", name), pair[1]}});
  }
  writer.define({{"INPUT_ROWS", static_cast<int>(input.rows.count)},
                 {"INPUT_COLUMNS", input.columns},
                 {"INPUT_CHANNELS", input.channels},
                 {"INPUT_GROUPS", input.groups()},
                 {"DENSE", window == Window{} && input.same_pixels(output)}});
  writer.include("parts/window.glsl");
}

bool write_register_convolution(KernelWriter& writer, const Node& node) {
  if (const auto* depthwise = node.as<Depthwise>()) {
    const bool half_sums = write_convolution(writer, node, *depthwise, 1, 1);
    // Even a 1x1 window is moved down the column, to reach the rest of a run.
    writer.define({{"DENSE", false}});
    return half_sums;
  }
  const int channels = writer.tensor(node.inputs[0]).channels;
  return write_convolution(writer, node, *node.as<Conv>(), channels,
                           round_up(channels, kGroupChannels));
}

void write_locate(KernelWriter& writer, const IndexMap& map) {
  writer.write(formatted("uvec3 locate(uint index) {{\n  uvec3 at = uvec3({}, {}, {});\n",
                         map.offset[0], map.offset[1], map.offset[2]));
  for (size_t i = map.factors.size(); i-- > 0;) {
    const Factor& factor = map.factors[i];
    // The first needs no extent, which may differ from item to item.
    const std::string extent = Literal(factor.extent).text;
    writer.write(formatted("  at[{}] += index{} * uint({});\n", static_cast<int>(factor.axis),
                           i == 0 ? "" : " % " + extent, factor.stride));
    if (i != 0) writer.write(formatted("  index /= {};\n", extent));
  }
  writer.write("  return at;\n}\n");
}

void write_finish(KernelWriter& writer, const Stage& stage, bool stores, bool half_sums) {
  const Tensor& result = writer.tensor(stage.result);
  writer.define({{"Sum", half_sums ? "HalfGroup" : "Group"},
                 {"CHANNELS", result.channels},
                 {"MASKED", stores && result.channels % kGroupChannels != 0},
                 // The conversion that an FP32 tensor needs comes with the epilogue.
                 {"HAS_EPILOGUE", stage.has_epilogue() || (half_sums && !result.half)},
                 {"STORES", stores}});
  write_epilogue(writer, "epilogue", stage);
  if (stores) writer.bind_output(stage.result);
}

void write_tile_walk(KernelWriter& writer, const Fusion& fusion, const TileWalk& walk) {
  const Tensor& result = writer.tensor(fusion.result());
  const int tile_pixels = walk.run * walk.runs;
  const bool by_unit = walks_by_unit(writer.graph(), fusion, walk.run);
  const bool writes_map = fusion.sink != nullptr && fusion.sink->as<MapOutput>() != nullptr;
  writer.define({{"RUN", walk.run},
                 {"TILE_RUNS", walk.runs},
                 {"FEW_REGISTERS", has_few_registers(writer.target())},
                 {"DOWN_COLUMNS", walk.down_columns},
                 {"GAP", walk.gap},
                 {"TILE_GROUPS", walk.groups},
                 {"GROUPS", result.groups()},
                 {"BLOCKS", walk.blocks},
                 {"BY_UNIT", by_unit},
                 {"SUMS", fusion.sums()},
                 {"CLASSIFIES", fusion.classifies()},
                 {"MAP_SINK", writes_map}});
  writer.include("parts/tile.glsl");

  Kernel& kernel = writer.kernel();
  Storage& storage = writer.storage();
  const Dim pixels = result.pixels();
  const auto blocks = static_cast<uint32_t>(walk.blocks);
  // Of an open width, this counts a gap for every cross granule; the surplus returns at once.
  kernel.grid_x = batch_extent(
      result.rows * Dim{result.columns.count + walk.gap, false, result.columns.cross}, tile_pixels);
  kernel.grid_y = {blocks, fb::Per::One, 1};
  if (by_unit) {
    kernel.grid_x = {kernel.grid_x.count(), pixels.cross ? fb::Per::Cross : fb::Per::One,
                     kernel.grid_x.divisor()};
    kernel.grid_y = {blocks, pixels.ragged ? fb::Per::Granule : fb::Per::Item, 1};
  }
  if (writes_map) {
    writer.bind({fb::Space::Port, storage.port_of(*fusion.sink), true}, "uint port[]");
  }
  if (fusion.sink == nullptr || writes_map) return;

  const int records = walk.blocks * (walk.threads / walk.runs);
  int64_t words = pixels.count * (records + 1);  // one more for the last class's logit
  if (fusion.sums()) {
    words = ceil_div<int64_t>(pixels.count, tile_pixels) * result.groups() * 2;
    kernel.shared_bytes += slots_shared_bytes(walk.threads);
  } else {
    writer.define({{"CLASSES", result.channels}});
    writer.bind({fb::Space::Allowed}, "uint allowed[]");
  }
  const Partials partials{storage.add_buffer(words * kWordBytes), tile_pixels, records};
  storage.partials[fusion.sink] = partials;
  writer.bind({fb::Space::Arena, partials.buffer, true},
              fusion.sums() ? "vec4 partials[]" : "uvec4 partials[]");
}

}  // namespace ocrc::compiler
