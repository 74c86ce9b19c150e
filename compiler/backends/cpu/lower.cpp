#include "compiler/backends/cpu/lower.h"

#include <algorithm>
#include <set>

#include "compiler/backends/cpu/steps.h"
#include "compiler/ir/print.h"

namespace ocrc::compiler {
namespace {

class OperationLister {
 public:
  OperationLister(const Graph& graph, Storage& storage) : graph_(&graph), storage_(&storage) {}

  std::vector<CpuOperation> list(const std::vector<Fusion>& fusions) && {
    for (const Fusion& fusion : fusions) {
      const size_t first = operations_.size();
      const bool classifies = fusion.classifies() && !fusion.stores && is_bare_product(fusion);
      for (const Stage& stage : fusion.stages) {
        if (nodes_of(*graph_, stage).empty()) continue;
        add_stage(stage, classifies ? fusion.sink : nullptr);
      }
      if (fusion.sink != nullptr && !fusion.sums() && !classifies) add_sink(*fusion.sink);
      for (size_t i = first; i < operations_.size(); ++i) operations_[i].section = fusion.section;
    }
    return std::move(operations_);
  }

 private:
  [[nodiscard]] bool is_bare_product(const Fusion& fusion) const {
    return !fusion.stages[0].has_epilogue() && graph_->is_dense(*fusion.stages[0].node);
  }

  CpuTensor stored(TensorId id) { return {storage_->place(id), graph_->tensors[id]}; }
  static CpuTensor port_of(const Tensor& shape) { return {{.buffer = -1}, shape}; }

  // Rows are summed first, so that the order of the sums depends on no band and no thread.
  CpuTensor add_row_sums(const Node& mean) {
    const CpuTensor input = stored(mean.inputs[0]);
    const Tensor shape{input.shape.rows, {1}, input.shape.channels};
    const Placement placement{storage_->add_buffer(bytes_per_cell(shape)), 0, shape.groups()};
    operations_.push_back({.sink = &mean, .inputs = {input}, .output = {placement, shape}});
    return operations_.back().output;
  }

  void add_stage(const Stage& stage, const Node* classifier) {
    CpuOperation operation{stage, classifier};
    if (stage.node != nullptr && stage.node->as<Mean>() != nullptr) {
      operation.inputs = {add_row_sums(*stage.node)};
    } else if (stage.node != nullptr) {
      for (const TensorId input : stage.node->inputs) {
        for (const TensorId piece : graph_->pieces(input))
          operation.inputs.push_back(stored(piece));
      }
      if (stage.node->inputs.empty() && stage.node->as<Fill>() == nullptr) {
        operation.port = storage_->port_of(*stage.node);
      }
    }
    for (const TensorId id : stage.epilogue.tensors()) {
      if (id != stage.value()) operation.operands[id] = stored(id);
    }
    if (classifier != nullptr) operation.port = storage_->port_of(*classifier);
    operation.output =
        classifier != nullptr ? port_of(graph_->tensors[stage.result]) : stored(stage.result);
    operations_.push_back(std::move(operation));
  }

  void add_sink(const Node& sink) {
    const CpuTensor input = stored(sink.inputs[0]);
    // An Output walks its port, not the rows of its input.
    const Tensor shape = sink.as<Output>() != nullptr ? Tensor{{1}, {1}, 1} : input.shape;
    operations_.push_back({.stage = {&sink},
                           .inputs = {input},
                           .output = port_of(shape),
                           .port = storage_->port_of(sink)});
  }

  const Graph* graph_;
  Storage* storage_;
  std::vector<CpuOperation> operations_;
};

std::string label_of(const CpuOperation& operation) {
  const Node* node = operation.stage.node;
  if (operation.sums_rows()) return "sums";
  std::string label = node != nullptr ? kind_of(*node) : "pointwise";
  if (node != nullptr && node->output == kNoTensor) return label;
  label += formatted(" {}", operation.output.shape.channels);
  if (const Conv* conv = node != nullptr ? node->as<Conv>() : nullptr) {
    label += std::array{"", " bf16", " int8"}.at(static_cast<size_t>(conv->operands));
  }
  return operation.sink != nullptr ? label + ", argmax" : label;
}

void add_step(const CpuStep& step, const std::set<int>& windows, Program& program) {
  const Graph& graph = *program.graph;
  Kernel& kernel = program.kernels.emplace_back();
  Work& work = program.work.emplace_back();
  kernel.family = "cpu";
  kernel.fusion = kernel.level = static_cast<int>(program.work.size()) - 1;
  kernel.grid_x = kernel.grid_y;
  kernel.section = work.section = step.operations[0].section;
  const auto use = [&](const CpuTensor& tensor, bool written) {
    const int buffer = tensor.placement.buffer;
    if (buffer < 0 || windows.contains(buffer)) return false;
    kernel.bytes_per_cell += static_cast<double>(bytes_per_cell(tensor.shape));
    if (std::ranges::none_of(kernel.buffers, [&](const BufferUse& other) {
          return other.space == fb::Space::Arena && other.index == buffer &&
                 other.written == written;
        })) {
      kernel.buffers.push_back({fb::Space::Arena, buffer, written});
    }
    return true;
  };
  for (const CpuOperation& operation : step.operations) {
    const Stage& stage = operation.stage;
    kernel.label += (kernel.label.empty() ? "" : ", ") + label_of(operation);
    for (const CpuTensor& input : operation.inputs) use(input, false);
    for (const auto& [id, operand] : operation.operands) use(operand, false);
    if (use(operation.output, true) && !operation.sums_rows()) {
      work.result = stage.result;
      work.placement = operation.output.placement;
    }
    if (stage.result != kNoTensor) {
      std::ranges::copy(nodes_of(graph, stage), std::back_inserter(work.nodes));
      const Tensor& result = graph.tensors[stage.result];
      if (result.pixels().open() || graph.granule == 1 || !result.pixels().is(1)) {
        kernel.flops_per_cell += flops_per_cell(graph, stage);
      }
    }
    const Node* sink =
        stage.result == kNoTensor && stage.node != nullptr ? stage.node : operation.sink;
    if (sink != nullptr) work.nodes.push_back(sink);
    for (size_t port = 0; port < program.ports.size(); ++port) {
      const Port& own = program.ports[port];
      if (own.node != stage.node && own.node != sink) continue;
      kernel.buffers.push_back({fb::Space::Port, static_cast<int>(port), own.output});
    }
  }
}

}  // namespace

Program lower_for_cpu(const Graph& graph, const Target& target, const TextObserver& after_each) {
  const Listing report{graph, target, after_each};
  const std::vector<Fusion> fusions = fuse(graph, target);
  report("fuse", fusions, [&](const Fusion& fusion) { return describe(graph, fusion); });

  Storage storage(graph);
  Program program{&graph, storage.ports()};
  std::set<int> windows;
  program.cpu_steps = gather_steps(graph, OperationLister(graph, storage).list(fusions), windows);
  for (const CpuStep& step : program.cpu_steps) add_step(step, windows, program);
  report("select_kernels", program.kernels, [](const Kernel& kernel) { return kernel.label; });

  lay_out_memory(program, storage, windows, report);
  return program;
}

}  // namespace ocrc::compiler
