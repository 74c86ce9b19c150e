#include "compiler/schedule/program.h"

#include <algorithm>
#include <limits>

#include "compiler/error.h"
#include "compiler/ir/sensitivity.h"

namespace ocrc::compiler {
namespace {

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
  return cells;
}

void choose_features(Program& program, Storage& storage) {
  const std::vector<Response> responses = responses_of(*program.graph);
  for (const Work& work : program.work) {
    if (work.result == kNoTensor || program.graph->producer(work.result).writes_state() ||
        is_in_loop(work.section))
      continue;
    // A part of a Concat stands for the whole.
    TensorId id = work.result;
    for (const Node& node : program.graph->nodes) {
      if (node.joins_in_place() && std::ranges::count(node.inputs, id) > 0) id = node.output;
    }
    if (program.graph->tensors[id].pixels().is(1) || responses[id] == Response::kChoice) continue;
    program.features = id;
    program.features_buffer = storage.place(id).buffer;
  }
}

void list_loops(Program& program, Storage& storage) {
  const auto first_of = [&](int section) {
    return static_cast<int>(
        std::ranges::lower_bound(program.kernels, section, {}, &Kernel::section) -
        program.kernels.begin());
  };
  for (const Node& node : program.graph->nodes) {
    if (node.as<Update>() == nullptr || node.as<Update>()->passes == 0) continue;
    const int body = 3 * static_cast<int>(program.loops.size()) + 1;
    program.loops.push_back({first_of(body), first_of(body + 2), node.as<Update>()->passes,
                             storage.place(node.output).buffer});
  }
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

void lay_out_memory(Program& program, Storage& storage, const std::set<int>& windows,
                    const Listing& report) {
  choose_features(program, storage);
  list_loops(program, storage);
  program.buffer_bytes = storage.buffer_bytes();
  program.max_cells = max_cells(program, report.target);
  for (const int window : windows) program.buffer_bytes[window] = 0;
  program.arena = plan_memory(program.kernels, program.buffer_bytes, program.features_buffer);
  if (program.arena.bytes_per_cell > std::numeric_limits<uint32_t>::max()) {
    fail("one item needs over 4 GiB of working memory.\n  Use a smaller --shape.");
  }
  report("plan_memory", program.kernels,
         [&](const Kernel& kernel) { return memory_use(program, kernel); });
}

}  // namespace ocrc::compiler
