#include <algorithm>
#include <map>
#include <set>

#include "compiler/schedule/fusion.h"
#include "compiler/schedule/kernel.h"

namespace ocrc::compiler {
namespace {

// Beyond this, a tile holds too few pixels to pay for streaming each product's weights, and
// separate products that split their channels between workgroups are faster.
constexpr size_t kMostChainedWeights = 192 * 384;
constexpr size_t kMostProducts = 3;
// One workgroup computes an item's gate, and keeps each layer's input in shared memory.
constexpr size_t kMostGateWeights = 256 * 1024;
constexpr size_t kMostGateLayers = 2;
// With one item at a time, the other cores would wait for it.
constexpr size_t kMostLoneGateWeights = 64 * 1024;
// From here, a product with one pixel is worth splitting along its depth.
constexpr size_t kLeastDenseWeights = 4096;

// The epilogue with `value + addend` replaced by `value`, if neither is used in any other way.
std::optional<Expression> without_addend(Expression epilogue, TensorId value, TensorId addend) {
  const int own = epilogue.read(value);
  const int other = epilogue.read(addend);
  const int last = static_cast<int>(epilogue.terms.size()) - 1;
  if (epilogue.result().function == Function::kRead) return std::nullopt;
  for (Term& term : epilogue.terms) {
    const int uses =
        (term.left == own || term.left == other) + (term.right == own || term.right == other);
    if (uses == 0) continue;
    if (uses != 2 || term.function != Function::kAdd || term.left == term.right) {
      return std::nullopt;
    }
    term = epilogue.terms[own];
  }
  return epilogue.rooted_at(last);
}

bool takes_epilogue(const Node& node) {
  return node.as<SampleImage>() == nullptr && node.as<Recurrence>() == nullptr &&
         node.as<Suppress>() == nullptr;
}

class Fuser {
 public:
  Fuser(const Graph& graph, const Target& target, ChainTest has_tile)
      : graph_(&graph), target_(&target), has_tile_(has_tile), sections_(sections_of(graph)) {}

  std::vector<Fusion> run() && {
    for (const Node& node : graph_->nodes) {
      if (!taken_.contains(&node) && node.needs_kernel()) start_at(node);
    }
    std::vector<Fusion> ordered;
    for (auto& [last, fusion] : fusions_) {
      fusion.section = section_of(*last);
      ordered.push_back(std::move(fusion));
    }
    return ordered;
  }

 private:
  [[nodiscard]] const Tensor& tensor(TensorId id) const { return graph_->tensors[id]; }

  [[nodiscard]] int section_of(const Node& node) const {
    return sections_[&node - graph_->nodes.data()];
  }

  [[nodiscard]] size_t buffers_of(const std::vector<TensorId>& tensors) const {
    size_t count = 0;
    for (const TensorId id : tensors) count += graph_->pieces(id).size();
    return count;
  }

  [[nodiscard]] bool fits_bindings(const Fusion& fusion) const {
    const size_t buffers = kStandardBuffers + buffers_of(fusion.inputs()) +
                           (fusion.stores ? 1 : 0) + (fusion.sink != nullptr ? 1 : 0) +
                           (fusion.classifies() ? 1 : 0);
    return std::cmp_less_equal(buffers, target_->max_storage_buffers);
  }

  [[nodiscard]] bool is_feasible(const Fusion& fusion) const {
    return fits_bindings(fusion) &&
           (fusion.family != Family::kChain || has_tile_(*graph_, fusion, *target_));
  }

  [[nodiscard]] bool reads_in_place(const Node& pointwise, TensorId id) const {
    const Tensor& output = tensor(pointwise.output);
    return output.same_pixels(tensor(id)) && output.channels == tensor(id).channels;
  }

  // Where two operations meet in one expression, the later one takes it.
  [[nodiscard]] const Node* epilogue_of(const Node& node) const {
    const Node* reader = graph_->sole_reader(node.output);
    if (reader == nullptr || reader->expression() == nullptr ||
        !reads_in_place(*reader, node.output) || taken_.contains(reader) || !takes_epilogue(node) ||
        section_of(*reader) != section_of(node) ||
        std::cmp_greater(kStandardBuffers + buffers_of(node.inputs) + reader->inputs.size(),
                         target_->max_storage_buffers)) {
      return nullptr;
    }
    for (const TensorId other : reader->inputs) {
      const Node& rival = graph_->producer(other);
      if (&rival > &node && rival.expression() == nullptr && rival.needs_kernel() &&
          takes_epilogue(rival) && graph_->sole_reader(other) != nullptr &&
          reads_in_place(*reader, other)) {
        return nullptr;
      }
    }
    return reader;
  }

  [[nodiscard]] Stage stage_of(const Node& node) const {
    if (const Expression* expression = node.expression()) {
      return {nullptr, *expression, node.output};
    }
    if (node.writes_state()) return {nullptr, read_only(node.inputs[0]), node.output};
    if (const Node* epilogue = epilogue_of(node)) {
      return {&node, *epilogue->expression(), epilogue->output};
    }
    return {&node, read_only(node.output), node.output};
  }

  [[nodiscard]] bool uses_matrices(const Node& node) const {
    return target_->matrix && node.as<Conv>() != nullptr && tensor(node.inputs[0]).half &&
           tensor(node.output).half;
  }

  // The 1x1 convolution that alone follows a stage whose epilogue is just an activation.
  [[nodiscard]] const Node* next_layer(const Stage& stage, size_t most_weights) const {
    const Node* reader = graph_->sole_reader(stage.result);
    const bool follows = reader != nullptr && graph_->is_dense(*reader) &&
                         stage.epilogue.is_activation() &&
                         reader->as<Conv>()->weights.size() <= most_weights;
    return follows ? reader : nullptr;
  }

  // True when nothing outside the chain needs its feed's result. A residual moves into the sum.
  bool keeps_feed_inside(Fusion& chain) const {
    const auto readers = graph_->readers(chain.feed->result);
    if (readers.size() == 1) return true;
    Stage& last = chain.stages.back();
    if (readers.size() != 2 || chain.stages.size() != 2 ||
        readers[1] != &graph_->producer(last.result) || !last.has_epilogue() ||
        !reads_in_place(*readers[1], chain.feed->result)) {
      return false;
    }
    const auto rest = without_addend(last.epilogue, last.value(), chain.feed->result);
    if (rest) last.epilogue = *rest;
    return chain.residual = rest.has_value();
  }

  // The longest chain from `first` that has a tile.
  [[nodiscard]] std::optional<Fusion> chain_from(const Node& first,
                                                 const std::optional<Stage>& feed) const {
    std::vector<Stage> stages{stage_of(first)};
    while (stages.size() < kMostProducts &&
           first.as<Conv>()->weights.size() <= kMostChainedWeights) {
      const Node* next = next_layer(stages.back(), kMostChainedWeights);
      if (next == nullptr || !uses_matrices(*next)) break;
      stages.push_back(stage_of(*next));
    }
    for (; !stages.empty(); stages.pop_back()) {
      Fusion chain{Family::kChain, feed, stages};
      if ((!feed || keeps_feed_inside(chain)) && is_feasible(chain)) return chain;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Fusion> chain_fed_by(const Stage& feed) const {
    const Node& first = *graph_->readers(feed.result)[0];
    if (!graph_->is_dense(first) || !uses_matrices(first)) return std::nullopt;
    // Each block of a wide product's channels would compute the depthwise again.
    if (feed.node != nullptr &&
        (first.as<Conv>()->weights.size() > kMostChainedWeights || !tensor(feed.value()).half)) {
      return std::nullopt;
    }
    return chain_from(first, feed);
  }

  [[nodiscard]] Fusion gate_from(const Node& mean) const {
    Fusion gate{Family::kGate, {}, {stage_of(mean)}};
    const bool alone = typical_pixels(*graph_, tensor(mean.output)) == 1;
    while (!gate.stages[0].has_epilogue() && gate.stages.size() <= kMostGateLayers &&
           tensor(gate.result()).channels <= kMostGateWidth) {
      const Node* next =
          next_layer(gate.stages.back(), alone ? kMostLoneGateWeights : kMostGateWeights);
      if (next == nullptr) break;
      gate.stages.push_back(stage_of(*next));
    }
    return gate;
  }

  [[nodiscard]] Fusion fusion_from(const Node& node) const {
    if (node.as<Output>() != nullptr) return {Family::kOutput, {}, {}, false, &node, false};
    if (node.as<Mean>() != nullptr) return gate_from(node);
    const Stage stage = stage_of(node);
    if (node.as<AcrossChannels>() != nullptr) return {Family::kAcrossChannels, {}, {stage}};
    if (node.as<Attention>() != nullptr) return {Family::kAttention, {}, {stage}};
    if (node.as<Recurrence>() != nullptr) return {Family::kRecurrence, {}, {stage}};
    if (node.as<Suppress>() != nullptr) return {Family::kSuppress, {}, {stage}};
    if (graph_->is_dense(node) && tensor(node.output).pixels().is(1) &&
        node.as<Conv>()->weights.size() >= kLeastDenseWeights) {
      return {Family::kDense, {}, {stage}};
    }
    std::optional<Fusion> chain;
    if (uses_matrices(node)) chain = chain_from(node, std::nullopt);
    if (node.as<Depthwise>() != nullptr || node.expression() != nullptr) {
      chain = chain_fed_by(stage);
    }
    return chain.value_or(Fusion{Family::kMap, {}, {stage}});
  }

  static bool is_sink(const Node& node) {
    return node.as<Mean>() != nullptr || node.as<ArgMax>() != nullptr ||
           node.as<MapOutput>() != nullptr;
  }

  void attach_sink(Fusion& fusion) {
    if (fusion.family != Family::kMap && fusion.family != Family::kChain) return;
    if (fusion.stages[0].node != nullptr && fusion.stages[0].node->as<SampleImage>() != nullptr) {
      return;
    }
    const auto readers = graph_->readers(fusion.result());
    const auto sink =
        std::ranges::find_if(readers, [](const Node* node) { return is_sink(*node); });
    if (sink == readers.end()) return;
    Fusion extended = fusion;
    extended.sink = *sink;
    extended.stores = readers.size() > 1;
    if (!is_feasible(extended)) return;
    fusion = extended;
    served_.insert(*sink);
  }

  void start_at(const Node& node) {
    if (is_sink(node) && !served_.contains(&node)) {
      const Stage pass_through{nullptr, read_only(node.inputs[0]), node.inputs[0]};
      fusions_.emplace(&node, Fusion{Family::kMap, {}, {pass_through}, false, &node, false});
    }
    if (is_sink(node) && node.as<Mean>() == nullptr) return;

    Fusion fusion = fusion_from(node);
    if (!node.writes_state()) attach_sink(fusion);
    const Node* last = &node;
    for (const Stage* stage : fusion.all_stages()) {
      last = &graph_->producer(stage->result);
      taken_.insert({stage->node, last});
    }
    fusions_.emplace(last, std::move(fusion));
  }

  const Graph* graph_;
  const Target* target_;
  ChainTest has_tile_;
  std::vector<int> sections_;
  std::set<const Node*> taken_;
  std::set<const Node*> served_;                // sinks that a producer has taken on
  std::multimap<const Node*, Fusion> fusions_;  // by their last node, which is graph order
};

}  // namespace

std::vector<Fusion> fuse(const Graph& graph, const Target& target, ChainTest has_tile) {
  return Fuser(graph, target, has_tile).run();
}

}  // namespace ocrc::compiler
