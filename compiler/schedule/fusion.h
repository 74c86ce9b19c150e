// The nodes that one kernel computes, and the pass that groups them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/targets/target.h"

namespace ocrc::compiler {

// An operation and the pointwise work that follows it.
struct Stage {
  const Node* node = nullptr;  // none when the stage is all epilogue
  Expression epilogue;         // reads the node's output, at least
  TensorId result = kNoTensor;

  [[nodiscard]] TensorId value() const { return node != nullptr ? node->output : kNoTensor; }
  [[nodiscard]] bool has_epilogue() const { return node == nullptr || epilogue.terms.size() > 1; }
};

// The widest input of a dense layer in a gate.
constexpr int kMostGateWidth = 1024;

// Each is a file in kernels/.
enum class Family : uint8_t {
  kMap,
  kChain,
  kGate,
  kAcrossChannels,
  kAttention,
  kOutput,
  kDense,
  kRecurrence,
  kSuppress
};

struct Fusion {
  Family family = Family::kMap;
  std::optional<Stage> feed;   // kChain: a depthwise or an expression that makes the first input
  std::vector<Stage> stages;   // several for kChain and kGate, none for kOutput
  bool residual = false;       // kChain: the feed's result is added to the last product
  const Node* sink = nullptr;  // a Mean whose sums it leaves, or the node that writes a port
  bool stores = true;          // false when only the sink needs the result
  int section = 0;             // of the graph

  [[nodiscard]] TensorId result() const {
    return stages.empty() ? sink->inputs[0] : stages.back().result;
  }
  [[nodiscard]] bool sums() const { return sink != nullptr && sink->as<Mean>() != nullptr; }
  [[nodiscard]] bool classifies() const { return sink != nullptr && sink->as<ArgMax>() != nullptr; }
  // The feed, if any, and then the stages.
  [[nodiscard]] std::vector<const Stage*> all_stages() const;
  // The tensors that it reads from memory, each once.
  [[nodiscard]] std::vector<TensorId> inputs() const;
};

double flops_per_cell(const Graph& graph, const Stage& stage);
// The nodes of the graph that it computes.
std::vector<const Node*> nodes_of(const Graph& graph, const Stage& stage);

// What it computes, with channel counts, such as "depthwise3x3 48, conv1x1 96, conv1x1 48".
std::string describe(const Graph& graph, const Fusion& fusion);

// Whether a target with matrix hardware can compute a chain in one kernel.
using ChainTest = bool (*)(const Graph& graph, const Fusion& chain, const Target& target);

// Groups the nodes by structure alone, in an order that they can run in. The result points into
// `graph`. A node that needs no kernel is in no group.
std::vector<Fusion> fuse(const Graph& graph, const Target& target, ChainTest has_tile = nullptr);

}  // namespace ocrc::compiler
