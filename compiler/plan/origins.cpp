#include "compiler/plan/origins.h"

#include <algorithm>
#include <ranges>

#include "compiler/formatted.h"
#include "schemas/checksum.h"

namespace ocrc::compiler {
namespace {

template <typename Convolution>
uint64_t weights_checksum(const Convolution* convolution) {
  if (convolution == nullptr) return 0;
  // What is folded into a convolution changes its bias, or all of its first weights.
  constexpr size_t kFirstWeights = 4096;
  const auto& weights = convolution->weights;
  return checksum(convolution->bias.data(), convolution->bias.size() * sizeof(float)) +
         checksum(weights.data(), std::min(weights.size(), kFirstWeights) * sizeof(float));
}

}  // namespace

// For each tensor of the last graph, the one that does its work now. A node that has gone was
// folded into the weights before it, if they have changed, and otherwise into its reader.
std::map<TensorId, TensorId> Origins::heirs(const std::vector<Seen>& now) const {
  std::map<TensorId, uint64_t> weights;
  for (const Seen& node : now) weights[node.output] = node.weights;
  std::map<TensorId, TensorId> heirs;
  std::map<TensorId, TensorId> changed;
  for (const Seen& node : seen_) {
    if (const auto kept = weights.find(node.output); kept != weights.end()) {
      heirs[node.output] = node.output;
      if (kept->second != node.weights) changed[node.output] = node.output;
      continue;
    }
    for (const TensorId input : node.inputs) {
      if (changed.contains(input)) heirs[node.output] = changed[node.output] = changed[input];
    }
  }
  for (const Seen& node : std::views::reverse(seen_)) {
    if (!heirs.contains(node.output)) continue;
    for (const TensorId input : node.inputs) heirs.emplace(input, heirs[node.output]);
  }
  return heirs;
}

void Origins::follow(const Graph& graph) {
  std::vector<Seen> now;
  for (const Node& node : graph.nodes) {
    if (node.output == kNoTensor) continue;
    const size_t place = places_.emplace(node.name, places_.size()).first->second;
    names_[node.output][place] = node.name;
    now.push_back({node.output, node.inputs,
                   weights_checksum(node.as<Conv>()) + weights_checksum(node.as<Depthwise>())});
  }
  for (const auto& [gone, heir] : heirs(now)) {
    if (gone != heir) names_[heir].merge(names_[gone]);
  }
  seen_ = std::move(now);
}

std::vector<std::string> Origins::names_of(const Node& node) const {
  const auto found = names_.find(node.output);
  if (found == names_.end()) return {node.name};
  const auto names = std::views::values(found->second);
  return {names.begin(), names.end()};
}

std::string tensor_key(const Graph& graph, TensorId tensor) {
  const Node& producer = graph.producer(tensor);
  const auto namesakes =
      std::ranges::count(graph.nodes.data(), &producer, producer.name, &Node::name);
  return formatted("{}#{}", producer.name, namesakes);
}

}  // namespace ocrc::compiler
