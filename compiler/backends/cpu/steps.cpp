#include "compiler/backends/cpu/steps.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace ocrc::compiler {
namespace {

// A whole number of every product's tiles, and enough to pay for streaming its weights.
constexpr int kBandPixels = 96;
// Attention prepares its keys once a band.
constexpr int kWholeItem = 1 << 24;
constexpr size_t kMostOperations = 24;
constexpr size_t kMostBuffers = 48;
// A window that overlaps the next band's is computed twice where two threads meet, and keeps more
// weights in use at once. That pays only for a tensor that would leave the cache, in a light step.
constexpr double kLeastSlidingBytes = 256 << 10;
constexpr double kMostOverlap = 0.125;  // of an item's rows
constexpr size_t kMostSlidingWeights = 96 << 10;

// How an operation reads the rows of a buffer.
struct Read {
  size_t reader = 0;
  bool by_rows = true;
  bool slides = false;  // a band needs other rows than its own
  int shared_rows = 0;  // with the next band
};

const Window* window_of(const Node& node) {
  if (const auto* conv = node.as<Conv>()) return &conv->window;
  if (const auto* depthwise = node.as<Depthwise>()) return &depthwise->window;
  return node.as<Pool>() != nullptr ? &node.as<Pool>()->window : nullptr;
}

Read read_of_input(const CpuOperation& operation, const Tensor& input) {
  if (operation.sums_rows()) return {};
  const Node& node = *operation.stage.node;
  if (const Window* window = window_of(node)) {
    const int reach = (window->size[0] - 1) * window->dilation[0] + 1;
    return {.slides = reach > 1 || window->pad[0] != 0 || input.rows != operation.output.shape.rows,
            .shared_rows = std::max(reach - window->stride[0], 0)};
  }
  return {.by_rows = node.as<AcrossChannels>() != nullptr || node.as<Select>() != nullptr ||
                     node.as<ArgMax>() != nullptr || node.as<MapOutput>() != nullptr};
}

Read read_of_operand(const CpuOperation& operation, const Tensor& operand) {
  const Tensor& output = operation.output.shape;
  return {.by_rows = !operand.pixels().is(1) || output.pixels().is(1),
          .slides = operand.rows != output.rows};
}

size_t weights_of(const CpuOperation& operation) {
  const Node* node = operation.stage.node;
  return node != nullptr && node->weights() != nullptr ? node->weights()->size() : 0;
}

bool attends(const CpuOperation& operation) {
  return operation.stage.node != nullptr && operation.stage.node->as<Attention>() != nullptr;
}

bool recurs(const CpuOperation& operation) {
  return operation.stage.node != nullptr && operation.stage.node->as<Recurrence>() != nullptr;
}

class Gatherer {
 public:
  Gatherer(const Graph& graph, std::vector<CpuOperation> operations)
      : graph_(&graph), operations_(std::move(operations)), step_of_(operations_.size(), kNone) {
    for (size_t i = 0; i < operations_.size(); ++i) {
      const CpuOperation& operation = operations_[i];
      const auto add = [&](const CpuTensor& tensor, Read read) {
        read.reader = i;
        reads_[tensor.placement.buffer].push_back(read);
      };
      for (const CpuTensor& input : operation.inputs)
        add(input, read_of_input(operation, input.shape));
      for (const auto& [id, operand] : operation.operands) {
        add(operand, read_of_operand(operation, operand.shape));
      }
      writers_[operation.output.placement.buffer].push_back(i);
    }
  }

  // From the end backwards, so that an operation's readers have their steps before it does.
  std::vector<CpuStep> gather(std::set<int>& windows) && {
    for (size_t i = operations_.size(); i-- > 0;) {
      if (step_of_[i] != kNone) continue;
      const int buffer = operations_[i].output.placement.buffer;
      if (buffer >= 0 && writers_[buffer].back() == i && join_readers(buffer)) {
        windows.insert(buffer);
      } else {
        add_to_step(i, i);
      }
    }
    for (size_t i = 0; i < operations_.size(); ++i) {
      if (operations_[i].sums_rows()) join_writer(i);
    }
    std::map<size_t, CpuStep> steps;
    for (size_t i = 0; i < operations_.size(); ++i) {
      CpuStep& step = steps[step_of_[i]];
      step.band_pixels =
          attends(operations_[i]) ? kWholeItem : std::max(step.band_pixels, kBandPixels);
      if (recurs(operations_[i])) step.band_pixels = 1;
      step.operations.push_back(std::move(operations_[i]));
    }
    std::vector<CpuStep> ordered;
    for (CpuStep& step : std::views::values(steps)) ordered.push_back(std::move(step));
    return ordered;
  }

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Totals {
    size_t operations = 0;
    size_t buffers = 0;
    size_t weights = 0;
    double overlap = 0;
  };

  static void count(const CpuOperation& operation, Totals& totals) {
    ++totals.operations;
    totals.buffers += operation.inputs.size() + operation.operands.size() + 1;
    totals.weights += weights_of(operation);
  }

  void add_to_step(size_t operation, size_t step) {
    step_of_[operation] = step;
    count(operations_[operation], totals_[step]);
  }

  // Makes the buffer a window of its readers' step, if that is possible and pays.
  bool join_readers(int buffer) {
    const std::vector<Read>& reads = reads_[buffer];
    const size_t step = reads.empty() ? kNone : step_of_[reads[0].reader];
    if (step == kNone || !std::ranges::all_of(reads, [&](const Read& read) {
          return read.by_rows && step_of_[read.reader] == step;
        })) {
      return false;
    }
    Totals totals = totals_[step];
    for (const size_t writer : writers_[buffer]) {
      const CpuOperation& own = operations_[writer];
      if (attends(own) || recurs(own) || own.section != operations_[step].section) return false;
      count(operations_[writer], totals);
    }
    if (totals.operations > kMostOperations || totals.buffers > kMostBuffers) return false;
    if (std::ranges::any_of(reads, &Read::slides)) {
      const CpuTensor& tensor = operations_[writers_[buffer][0]].output;
      const double items = graph_->typical.items;
      const double rows = typical_units(*graph_, tensor.shape) / items * tensor.shape.rows.count;
      const double bytes = typical_pixels(*graph_, tensor.shape) / items *
                           tensor.placement.pixel_groups * kGroupChannels * sizeof(float);
      totals.overlap += std::ranges::max(reads, {}, &Read::shared_rows).shared_rows / rows;
      if (bytes < kLeastSlidingBytes || totals.overlap > kMostOverlap ||
          totals.weights > kMostSlidingWeights) {
        return false;
      }
    }
    for (const size_t writer : writers_[buffer]) step_of_[writer] = step;
    totals_[step] = totals;
    return true;
  }

  // Sums the rows of a stored tensor while they are still in the cache.
  void join_writer(size_t sums) {
    const std::vector<size_t>& writers = writers_[operations_[sums].inputs[0].placement.buffer];
    if (totals_[sums].operations == 1 && writers.size() == 1 && !recurs(operations_[writers[0]]) &&
        operations_[writers[0]].section == operations_[sums].section)
      step_of_[sums] = step_of_[writers[0]];
  }

  const Graph* graph_;
  std::vector<CpuOperation> operations_;
  std::vector<size_t> step_of_;  // a step is named after the operation that it was made for
  std::map<size_t, Totals> totals_;
  std::map<int, std::vector<Read>> reads_;
  std::map<int, std::vector<size_t>> writers_;
};

}  // namespace

std::vector<CpuStep> gather_steps(const Graph& graph, std::vector<CpuOperation> operations,
                                  std::set<int>& windows) {
  return Gatherer(graph, std::move(operations)).gather(windows);
}

}  // namespace ocrc::compiler
