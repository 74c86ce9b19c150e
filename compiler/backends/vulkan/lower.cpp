#include "compiler/backends/vulkan/lower.h"

#include <algorithm>

#include "compiler/backends/vulkan/chain_tiles.h"
#include "compiler/backends/vulkan/families.h"
#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

double flops_per_cell(const Graph& graph, const Fusion& fusion) {
  // A gate runs once an item, which is little in each of the item's cells.
  if (fusion.family == Family::kGate) return 0;
  double flops = 0;
  for (const Stage* stage : fusion.all_stages()) flops += flops_per_cell(graph, *stage);
  return flops;
}

bool has_tile(const Graph& graph, const Fusion& chain, const Target& target) {
  return !chain_tiles(graph, chain, target).empty();
}

std::vector<Kernel> select_kernels(const Graph& graph, const Target& target,
                                   const std::vector<Fusion>& fusions, Storage& storage) {
  static constexpr std::array kWriters{
      map_kernel,    chain_kernel, gate_kernel,       across_channels_kernel, attention_kernel,
      output_kernel, dense_kernel, recurrence_kernel, suppress_kernel};
  std::vector<Kernel> kernels;
  const auto first_half = std::ranges::find_if(
      fusions, [&](const Fusion& fusion) { return graph.tensors[fusion.result()].half; });
  for (const Fusion& fusion : fusions) {
    KernelWriter writer(graph, target, storage, graph.tensors[fusion.result()]);
    if (&fusion == std::to_address(first_half)) writer.define({{"TESTS_WATCH", true}});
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
  for (Kernel& kernel : kernels) kernel.section = fusions[kernel.fusion].section;
  return kernels;
}

void check_limits(const Kernel& kernel, const Target& target) {
  if (kernel.shared_bytes > target.max_shared_bytes) {
    fail(
        "\"{}\" takes {} bytes of shared memory, but target {} has {}.\n"
        "  Choose another target, with --no-fallback.",
        kernel.label, kernel.shared_bytes, target.name, target.max_shared_bytes);
  }
  ensure(kernel.threads <= target.max_workgroup_invocations &&
             std::cmp_less_equal(kernel.storage_buffers(), target.max_storage_buffers),
         "a kernel exceeds its target's limits: " + kernel.label);
  if (kernel.weight_bytes > target.max_storage_range) {
    fail(
        "the weights of \"{}\" take {} bytes, but target {} allows {} in one buffer.\n"
        "  Choose another target, with --no-fallback.",
        kernel.label, kernel.weight_bytes, target.name, target.max_storage_range);
  }
}

int64_t cells_within_grids(const Program& program) {
  int64_t cells = program.max_cells;
  for (const Kernel& kernel : program.kernels) {
    // With an open width, a granule holds many cells, and the runtime checks the grid itself.
    if (kernel.grid_y.per() != fb::Per::One && kernel.grid_x.per() != fb::Per::Cross) {
      cells = std::min<int64_t>(cells,
                                static_cast<uint32_t>(fb::GridLimit::Fold) / kernel.grid_y.count());
    }
  }
  return cells;
}

Work work_of(const Graph& graph, const Fusion& fusion, Storage& storage) {
  Work work{.section = fusion.section};
  for (const Stage* stage : fusion.all_stages()) {
    std::ranges::copy(nodes_of(graph, *stage), std::back_inserter(work.nodes));
  }
  if (fusion.sink != nullptr) work.nodes.push_back(fusion.sink);
  if (fusion.stores) {
    work.result = fusion.result();
    work.placement = storage.place(work.result);
  }
  return work;
}

std::string tile_choices(const Kernel& kernel) {
  if (kernel.tuning_key.empty()) return kernel.family + ": " + kernel.label;
  std::string text = formatted("{} = {}", kernel.tuning_key, kernel.tile);
  for (const std::string& tile : kernel.other_tiles) text += " | " + tile;
  return text;
}

}  // namespace

Program lower_for_vulkan(const Graph& graph, const Target& target, const TextObserver& after_each) {
  const Listing report{graph, target, after_each};
  const std::vector<Fusion> fusions = fuse(graph, target, has_tile);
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
  lay_out_memory(program, storage, {}, report);
  program.max_cells = cells_within_grids(program);
  return program;
}

}  // namespace ocrc::compiler
