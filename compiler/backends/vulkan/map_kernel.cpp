#include "compiler/backends/vulkan/families.h"
#include "compiler/backends/vulkan/kernel_parts.h"
#include "compiler/backends/vulkan/map_tiles.h"
#include "compiler/reference/probes.h"

namespace ocrc::compiler {
namespace {

template <size_t N>
std::string vector_literal(const std::array<float, N>& values) {
  std::string text = formatted("vec{}(", N);
  for (size_t i = 0; i < N; ++i) text += Literal(values[i]).text + (i + 1 < N ? ", " : ")");
  return text;
}

// Writes produce() for a node. Returns true when it produces FP16.
class Producer {
 public:
  Producer(KernelWriter& writer, const Node& node) : writer_(&writer), node_(&node) {}

  bool operator()(const Conv&) const { return convolution("producers/conv.glsl"); }
  bool operator()(const Depthwise&) const { return convolution("producers/depthwise.glsl"); }

  bool operator()(const Pool& pool) const {
    read_input(pool.window);
    writer_->define({{"AVERAGE", pool.average},
                     {"ZEROS_BEFORE", pool.zeros_before},
                     {"ZEROS_AFTER", pool.zeros_after}});
    writer_->include("producers/pool.glsl");
    return false;
  }

  bool operator()(const SampleImage& sample) const {
    const auto code = [](auto enumerator) { return static_cast<int>(enumerator); };
    writer_->bind({fb::Space::Port, port()}, "uint picture[]");
    writer_->bind({fb::Space::Port, port() + 1}, "uvec4 samples[]");
    writer_->define({{"SAMPLE_SCALE", vector_literal(sample.scale)},
                     {"SAMPLE_BIAS", vector_literal(sample.bias)},
                     {"BGR", sample.bgr},
                     {"GRANULE_RIBS", ribs_in_granule(writer_->graph())},
                     {"TRANSPOSED", sample.transposed},
                     {"BLOCKED", sample.blocked},
                     {"FORMAT_GREY", code(fb::PixelFormat::Grey8)},
                     {"FORMAT_BGR", code(fb::PixelFormat::Bgr8)},
                     {"FORMAT_BGRA", code(fb::PixelFormat::Bgra8)},
                     {"FORMAT_NV12", code(fb::PixelFormat::Nv12)},
                     {"FORMAT_NV21", code(fb::PixelFormat::Nv21)},
                     {"FORMAT_I420", code(fb::PixelFormat::I420)},
                     {"ENCODING_BT601_VIDEO", code(fb::YuvEncoding::Bt601Video)},
                     {"ENCODING_BT709_VIDEO", code(fb::YuvEncoding::Bt709Video)}});
    writer_->include("producers/sample.glsl");
    return false;
  }

  bool operator()(const Input& input) const {
    writer_->bind({fb::Space::Port, port()}, "float port[]");
    writer_->define({{"SOURCE_STRIDES",
                      formatted("uvec3({}, {}, {})", Literal(input.strides[0]).text,
                                Literal(input.strides[1]).text, Literal(input.strides[2]).text)},
                     {"SOURCE_CHANNELS", input.channels},
                     {"ITEM_ELEMENTS", product(input.shape)},
                     {"BLOCKED", input.blocked}});
    return gather("input");
  }

  bool operator()(const Fill& fill) const {
    writer_->define({{"VALUES", writer_->add_floats(fill.values)}});
    return gather("fill");
  }

  bool operator()(const Select& select) const {
    read_input();
    writer_->define({{"SOURCES", writer_->add_integers(select.sources)}});
    return gather("select");
  }

  bool operator()(const Stack&) const {
    std::string body;
    for (const TensorId part : node_->inputs) {
      body += formatted(
          "  if (pixel < {0}) return Group({1}_load(item * {0} + pixel, group));\n  pixel -= "
          "{0};\n",
          writer_->tensor(part).pixels().count, writer_->bind_input(part));
    }
    writer_->write("Group stacked(uint item, uint pixel, uint group) {\n" + body +
                   "  return splat(0);\n}\n");
    writer_->include("producers/stack.glsl");
    return false;
  }

  bool operator()(const Reblock& reblock) const {
    read_input();
    writer_->define({{"FROM", reblock.from}, {"TO", reblock.to}});
    const int depth = writer_->tensor(node_->output).channels / (reblock.to[0] * reblock.to[1]);
    return gather("reblock", depth % kGroupChannels == 0);
  }

  bool operator()(const Resize& resize) const {
    read_input();
    writer_->define({{"RESIZE_SCALE", vector_literal(resize.scale)},
                     {"RESIZE_OFFSET", vector_literal(resize.offset)},
                     {"LINEAR", resize.linear}});
    writer_->include("producers/resize.glsl");
    return false;
  }

  bool operator()(const Copy& copy) const {
    read_input();
    write_locate(*writer_, copy.map);
    const auto& [factors, offset] = copy.map;
    const auto keeps_groups = [&](const Factor& factor) {
      if (&factor != &factors.back())
        return factor.axis != kChannel || factor.stride % kGroupChannels == 0;
      return factor.axis == kChannel && factor.stride == 1 &&
             factor.extent.count % kGroupChannels == 0;
    };
    return gather("copy", writer_->tensor(node_->output).channels % kGroupChannels == 0 &&
                              offset[kChannel] % kGroupChannels == 0 &&
                              std::ranges::all_of(factors, keeps_groups));
  }

  bool operator()(const MatMul&) const {
    read_input();
    writer_->bind_input(node_->inputs[1], "right");
    return gather("matmul");
  }

  bool operator()(const PickRows& pick) const {
    const Tensor output = writer_->tensor(node_->output);
    const bool is_constant = !pick.table.empty();
    const int64_t rows = is_constant ? std::ssize(pick.table) / output.channels
                                     : writer_->tensor(node_->inputs.back()).pixels().count;
    writer_->bind_input(node_->inputs[0], "input");
    const std::string row =
        is_constant
            ? formatted("{}({}, (row) * GROUPS + group)",
                        pick.half_table ? "half_weights" : "float_weights",
                        writer_->add_matrices(pick.table, 1, 1, output.channels, pick.half_table))
            : writer_->bind_input(node_->inputs.back()) +
                  "_load((item) * TABLE_ROWS + (row), group)";
    writer_->define(
        {{"TAPS_PICKED", writer_->tensor(node_->inputs[0]).channels},
         {"TABLE_ROWS", static_cast<int>(rows)},
         {"table_row(item, row, group)", row},
         {"tap_weight(pixel, tap)",
          pick.blends ? writer_->bind_input(node_->inputs[1]) + "_element(pixel, tap)" : "1"}});
    writer_->include("producers/pick_rows.glsl");
    return false;
  }

  bool operator()(const PickChannels&) const {
    read_input();
    writer_->bind_input(node_->inputs[1], "indices");
    return gather("pick_channels");
  }

  bool operator()(const Scatter& scatter) const {
    constexpr std::array kMerged{"update", "op_add(old, update)", "op_mul(old, update)",
                                 "op_min(old, update)", "op_max(old, update)"};
    read_input();
    writer_->bind_input(node_->inputs[1], "indices");
    writer_->bind_input(node_->inputs[2], "updates");
    writer_->define({{"UPDATES", writer_->tensor(node_->inputs[1]).channels},
                     {"merged(old, update)", kMerged.at(static_cast<size_t>(scatter.merge))}});
    writer_->include("producers/scatter.glsl");
    return false;
  }

  bool operator()(const Rank&) const {
    read_input();
    writer_->include("producers/rank.glsl");
    return false;
  }

  bool operator()(const Largest&) const {
    read_input();
    writer_->define({{"WHOLE_ITEM", writer_->tensor(node_->output).rows.is(1)},
                     {"INPUT_RAGGED", writer_->tensor(node_->inputs[0]).rows.ragged}});
    writer_->include("producers/largest.glsl");
    return false;
  }

  bool operator()(const Reverse&) const {
    read_input();
    return gather("reverse", true);
  }

  template <typename Other>
  bool operator()(const Other&) const {
    ensure(false, "an operation of another family reached a map kernel");
    return false;
  }

 private:
  [[nodiscard]] int port() const { return writer_->storage().port_of(*node_); }

  void read_input(const Window& window = {}) const {
    writer_->bind_input(node_->inputs[0], "input");
    write_window(*writer_, window, writer_->tensor(node_->inputs[0]),
                 writer_->tensor(node_->output));
  }

  [[nodiscard]] bool convolution(std::string_view file) const {
    const bool half_sums = write_register_convolution(*writer_, *node_);
    writer_->include(file);
    return half_sums;
  }

  [[nodiscard]] bool gather(std::string_view element, bool whole_groups = false) const {
    writer_->define({{"WHOLE_GROUPS", whole_groups}});
    writer_->include(formatted("elements/{}.glsl", element));
    writer_->include("producers/gather.glsl");
    return false;
  }

  KernelWriter* writer_;
  const Node* node_;
};

}  // namespace

Kernel map_kernel(KernelWriter writer, const Fusion& fusion) {
  const Stage& stage = fusion.stages[0];
  const MapTile tile =
      select_tile(writer, fusion, map_tiles(writer.graph(), fusion, writer.target()));
  const bool depthwise = stage.node != nullptr && stage.node->as<Depthwise>() != nullptr;
  write_tile_walk(writer, fusion,
                  {tile.run, tile.runs, depthwise, tile.groups,
                   ceil_div(writer.tensor(stage.result).groups(), tile.groups), tile.threads});
  bool half_sums = false;
  if (stage.node != nullptr) {
    half_sums = std::visit(Producer(writer, *stage.node), stage.node->operation);
  } else {
    writer.include("producers/nothing.glsl");
  }
  write_finish(writer, stage, fusion.stores, half_sums);
  return std::move(writer).finish("map", tile.threads);
}

}  // namespace ocrc::compiler
