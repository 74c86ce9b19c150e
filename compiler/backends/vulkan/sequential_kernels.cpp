// The kernels in which one workgroup takes many steps, each of which needs the last.
#include <bit>

#include "compiler/backends/vulkan/families.h"
#include "compiler/backends/vulkan/kernel_parts.h"

namespace ocrc::compiler {
namespace {

// As many as there is shared memory to combine, beside `other_bytes`.
int most_threads(const Target& target, int other_bytes) {
  const int room = (target.max_shared_bytes - other_bytes) / slots_shared_bytes(1);
  return std::min(
      {target.max_workgroup_invocations, 4 * target.workgroup_size, std::max(room, 32)});
}

std::string activation_code(const Activation& activation) {
  const std::string_view curve =
      std::array{"", "op_sigmoid", "op_tanh"}.at(static_cast<size_t>(activation.curve));
  if (!curve.empty()) return formatted("{}(x)", curve);
  return formatted("op_min(op_max(x * {} + splat({}), splat({})), splat({}))",
                   Literal(activation.scale).text, Literal(activation.shift).text,
                   Literal(activation.least).text, Literal(activation.most).text);
}

}  // namespace

Kernel recurrence_kernel(KernelWriter writer, const Fusion& fusion) {
  using enum Recurrence::Cell;
  // With fewer terms than this, a thread's share of a sum is not worth combining.
  constexpr int kLeastTerms = 16;
  const Node& node = *fusion.stages[0].node;
  const Recurrence& layer = *node.as<Recurrence>();
  const Tensor steps = writer.tensor(node.inputs[0]);
  const int groups = layer.units / kGroupChannels;
  const int state_bytes =
      (layer.cell == kGru ? 2 : 1) * layer.units * static_cast<int>(sizeof(float));
  const int most = most_threads(writer.target(), state_bytes);
  const int lanes = ceil_div(groups, ceil_div(groups, most));
  const int slots = std::clamp(most / lanes, 1, ceil_div(layer.units, kLeastTerms));
  writer.bind_input(node.inputs[0], "input");
  writer.bind_input(node.inputs[1], "start");
  writer.define(
      {{"CELL", static_cast<int>(layer.cell)},
       {"CELL_LSTM", static_cast<int>(kLstm)},
       {"CELL_GRU", static_cast<int>(kGru)},
       {"CELL_GRU_RESET_AFTER", static_cast<int>(kGruResetAfter)},
       {"GATES", layer.gates()},
       {"DIRECTIONS", layer.directions},
       {"BACKWARD", layer.backward},
       {"LAST_STATE", layer.last_state},
       {"UNIT_GROUPS", groups},
       {"STEP_ROWS", static_cast<int>(steps.rows.count)},
       {"STEPS_RAGGED", steps.rows.ragged},
       {"LANES", lanes},
       {"SLOTS", slots},
       {"CLIP", layer.clip},
       {"UNIT_VALUES", writer.add_floats(layer.unit_values)},
       {"WEIGHTS", writer.add_matrices(layer.weights, 1, 1, layer.units, layer.half_weights)},
       {"layer_weights", layer.half_weights ? "half_weights" : "float_weights"}});
  for (size_t i = 0; i < layer.activations.size(); ++i) {
    writer.write(formatted("Group activation{}(Group x) {{ return {}; }}\n", i,
                           activation_code(layer.activations.at(i))));
  }
  write_finish(writer, fusion.stages[0], true, false);
  writer.kernel().grid_x = batch_extent(steps.columns * Dim{layer.directions});
  writer.kernel().shared_bytes = slots_shared_bytes(lanes * slots) + state_bytes;
  return std::move(writer).finish("recurrence", lanes * slots);
}

Kernel suppress_kernel(KernelWriter writer, const Fusion& fusion) {
  const Node& node = *fusion.stages[0].node;
  const int boxes = writer.tensor(node.inputs[1]).channels;
  const int threads = std::min(most_threads(writer.target(), 0),
                               static_cast<int>(std::bit_ceil(static_cast<unsigned>(boxes))));
  writer.bind_input(node.inputs[0], "boxes");
  writer.bind_input(node.inputs[1], "scores");
  writer.bind_input(node.inputs[2], "limits");
  writer.define({{"BOXES", boxes}});
  write_finish(writer, fusion.stages[0], true, false);
  writer.kernel().grid_x = batch_extent(writer.tensor(node.output).pixels());
  writer.kernel().shared_bytes = slots_shared_bytes(threads);
  return std::move(writer).finish("suppress", threads);
}

}  // namespace ocrc::compiler
