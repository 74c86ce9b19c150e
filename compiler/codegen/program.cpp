#include "compiler/codegen/program.h"

#include <algorithm>
#include <limits>

#include "compiler/codegen/families.h"
#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

double flops_per_cell(const Graph& graph, const Fusion& fusion) {
  double flops = 0;
  for (const Stage* stage : fusion.all_stages()) {
    const Tensor& result = graph.tensors[stage->result];
    double per_pixel = result.channels;
    if (stage->node != nullptr) {
      if (const auto* conv = stage->node->as<Conv>()) per_pixel = 2.0 * conv->weights.size();
      if (const auto* depthwise = stage->node->as<Depthwise>()) {
        per_pixel = 2.0 * depthwise->weights.size();
      }
    }
    // A gate runs once an item, which is little in each of the item's cells.
    if (fusion.family != Family::kGate) {
      flops += per_pixel * static_cast<double>(result.pixels().count);
    }
  }
  return flops;
}

std::vector<Kernel> select_kernels(const Graph& graph, const Target& target,
                                   const std::vector<Fusion>& fusions, Storage& storage) {
  static constexpr std::array kWriters{
      map_kernel,       chain_kernel,  gate_kernel, across_channels_kernel,
      attention_kernel, output_kernel, dense_kernel};
  std::vector<Kernel> kernels;
  for (const Fusion& fusion : fusions) {
    const KernelWriter writer(graph, target, storage, graph.tensors[fusion.result()]);
    kernels.push_back(kWriters.at(static_cast<size_t>(fusion.family))(writer, fusion));
    kernels.back().label = describe(graph, fusion);
    kernels.back().flops_per_cell = flops_per_cell(graph, fusion);
    kernels.back().fusion = static_cast<int>(&fusion - fusions.data());
    if (fusion.classifies()) {
      kernels.push_back(argmax_kernel(writer, fusion));
      kernels.back().label = "merge argmax";
      kernels.back().fusion = static_cast<int>(&fusion - fusions.data());
    }
  }
  return kernels;
}

void check_limits(const Kernel& kernel, const Target& target) {
  ensure(kernel.threads <= target.max_workgroup_invocations &&
             kernel.shared_bytes <= target.max_shared_bytes &&
             std::cmp_less_equal(kernel.storage_buffers(), target.max_storage_buffers),
         "a kernel exceeds its target's limits: " + kernel.label);
  if (kernel.weights.size() > target.max_storage_range) {
    fail(
        "the weights of \"{}\" take {} bytes, but target {} allows {} in one buffer.\n"
        "  Choose another target, with --no-fallback.",
        kernel.label, kernel.weights.size(), target.name, target.max_storage_range);
  }
}

int64_t max_cells(const Program& program, const Target& target) {
  // Kernels count bytes and elements in 32 bits.
  const auto range =
      static_cast<int64_t>(std::min<uint64_t>(target.max_storage_range, uint64_t{1} << 31));
  int64_t largest = sizeof(fb::GranuleEntry);
  for (const int64_t bytes : program.buffer_bytes) largest = std::max(largest, bytes);
  for (const Port& port : program.ports) largest = std::max(largest, port.bytes.count);
  int64_t cells = (range - kWordBytes) / largest;
  if (cells == 0) {
    fail(
        "a tensor takes {} bytes, but target {} allows {} in one buffer.\n"
        "  Use a smaller --shape, or another target with --no-fallback.",
        largest, target.name, range);
  }
  for (const Kernel& kernel : program.kernels) {
    // With an open width, a granule holds many cells, and the runtime checks the grid itself.
    if (kernel.grid_y.per() != fb::Per::One && kernel.grid_x.per() != fb::Per::Cross) {
      cells = std::min<int64_t>(cells,
                                static_cast<uint32_t>(fb::GridLimit::Fold) / kernel.grid_y.count());
    }
  }
  return cells;
}

void choose_features(Program& program, const std::vector<Fusion>& fusions, Storage& storage) {
  for (const Fusion& fusion : fusions) {
    if (!fusion.stores) continue;
    // A part of a Concat stands for the whole.
    TensorId id = fusion.result();
    for (const Node& node : program.graph->nodes) {
      if (node.joins_in_place() && std::ranges::count(node.inputs, id) > 0) id = node.output;
    }
    if (program.graph->tensors[id].pixels().is(1)) continue;
    program.features = id;
    program.features_buffer = storage.place(id).buffer;
  }
}

Work work_of(const Graph& graph, const Fusion& fusion, Storage& storage) {
  Work work;
  for (const Stage* stage : fusion.all_stages()) {
    if (stage->node != nullptr) work.nodes.push_back(stage->node);
    const bool passes_through =
        stage->node == nullptr && stage->epilogue.tensors() == std::vector{stage->result};
    if (stage->result != stage->value() && !passes_through) {
      work.nodes.push_back(&graph.producer(stage->result));
    }
  }
  if (fusion.sink != nullptr) work.nodes.push_back(fusion.sink);
  if (fusion.stores) {
    work.result = fusion.result();
    work.placement = storage.place(work.result);
  }
  return work;
}

template <typename Items, typename Line>
std::string list(const Graph& graph, const Target& target, const Items& items, const Line& line) {
  std::string text = formatted("program {} for {}\n", graph.name, target.name);
  for (const auto& item : items) text += "  " + line(item) + "\n";
  return text;
}

std::string tile_choices(const Kernel& kernel) {
  if (kernel.tuning_key.empty()) return kernel.family + ": " + kernel.label;
  std::string text = formatted("{} = {}", kernel.tuning_key, kernel.tile);
  for (const std::string& tile : kernel.other_tiles) text += " | " + tile;
  return text;
}

std::string memory_use(const Program& program, const Kernel& kernel) {
  std::string text = formatted("{:3} {}:", kernel.level, kernel.label);
  for (const BufferUse& use : kernel.buffers) {
    if (use.space != fb::Space::Arena) continue;
    text += formatted(" {} {}+{}", use.written ? "writes" : "reads",
                      program.arena.offsets[use.index], program.buffer_bytes[use.index]);
  }
  return text;
}

}  // namespace

Program lower(const Graph& graph, const Target& target, const TextObserver& after_each) {
  const auto report = [&](const std::string& pass, const auto& items, const auto& line) {
    if (after_each) after_each(pass, [&] { return list(graph, target, items, line); });
  };
  const std::vector<Fusion> fusions = fuse(graph, target);
  report("fuse", fusions, [&](const Fusion& fusion) { return describe(graph, fusion); });

  Storage storage(graph);
  Program program{&graph, storage.ports(), select_kernels(graph, target, fusions, storage)};
  for (const Kernel& kernel : program.kernels) check_limits(kernel, target);
  report("select_kernels", program.kernels, tile_choices);
  report("generate_glsl", program.kernels,
         [](const Kernel& kernel) { return "// " + kernel.label + "\n" + kernel.source; });

  assign_levels(program.kernels);
  report("assign_levels", program.kernels,
         [](const Kernel& kernel) { return formatted("{:3} {}", kernel.level, kernel.label); });

  for (const Fusion& fusion : fusions) program.work.push_back(work_of(graph, fusion, storage));
  choose_features(program, fusions, storage);
  program.buffer_bytes = storage.buffer_bytes();
  program.arena = plan_memory(program.kernels, program.buffer_bytes, program.features_buffer);
  if (program.arena.bytes_per_cell > std::numeric_limits<uint32_t>::max()) {
    fail("one item needs over 4 GiB of working memory.\n  Use a smaller --shape.");
  }
  program.max_cells = max_cells(program, target);
  report("plan_memory", program.kernels,
         [&](const Kernel& kernel) { return memory_use(program, kernel); });
  return program;
}

std::vector<std::string> lowering_pass_names() {
  return {"fuse", "select_kernels", "generate_glsl", "assign_levels", "plan_memory"};
}

}  // namespace ocrc::compiler
