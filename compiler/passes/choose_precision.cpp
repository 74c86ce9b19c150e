#include "compiler/passes/choose_precision.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "compiler/ir/sensitivity.h"
#include "compiler/parallel.h"
#include "compiler/reference/half_sums.h"
#include "compiler/reference/interpreter.h"

namespace ocrc::compiler {
namespace {

constexpr float kHeadroom = 8;
// What a guess at the input makes of a tensor needs only this much.
constexpr float kHeadroomOfGuess = 2;
// A network whose values grow more than this with the guess was not made for such input.
constexpr float kMostGrowth = 256;
constexpr float kLastWholeHalf = 2048;
// A tensor that never reaches this has too many of its values among FP16's subnormals.
constexpr float kLeastPeak = 1.0F / 512;
// Relative L2 error that one layer may add. Storing a tensor as FP16 adds about 2e-4.
constexpr double kMostSumError = 8e-4;

float peak_of(const std::vector<float>& values) {
  float peak = 0;
  for (const float value : values) {
    if (!std::isfinite(value)) return std::numeric_limits<float>::infinity();
    peak = std::max(peak, std::abs(value));
  }
  return peak;
}

// How much of a tensor, in L2 norm, lies among FP16's subnormals.
struct SubnormalShare {
  double squared_part = 0;
  double squared_whole = 0;

  SubnormalShare() = default;
  explicit SubnormalShare(const std::vector<float>& values) {
    for (const float value : values) {
      const double squared = static_cast<double>(value) * value;
      squared_whole += squared;
      if (is_half_subnormal(value)) squared_part += squared;
    }
  }
  void operator+=(const SubnormalShare& other) {
    squared_part += other.squared_part;
    squared_whole += other.squared_whole;
  }
  [[nodiscard]] bool matters() const {
    return squared_part > kMostSumError * kMostSumError * squared_whole;
  }
};

bool suits_half(float peak) {
  return peak * kHeadroom <= kLargestHalf && (peak >= kLeastPeak || peak == 0);
}

template <typename Convolution>
void choose_for_weights(Convolution* convolution, const HalfSumError& error, Tensor& output) {
  if (convolution == nullptr) return;
  convolution->half_weights = weights_suit_half(convolution->weights);
  // A kernel that makes FP16 has FP16 weights.
  output.half = output.half && convolution->half_weights;
  if (!output.half || error.peak * kHeadroom > kLargestHalf) return;
  if (error.relative(error.within_groups) <= kMostSumError) {
    convolution->half_sums = HalfSums::kWithinGroups;
  }
  if (error.relative(error.all) <= kMostSumError) convolution->half_sums = HalfSums::kAll;
}

template <typename Convolution>
void avoid_subnormals_in(Convolution* convolution, const WidthChoice& choice) {
  if (convolution == nullptr) return;
  if (choice.weights_need_subnormals) convolution->half_weights = false;
  if (choice.products_need_subnormals) convolution->half_sums = HalfSums::kNone;
}

// A Concat or a slice shares a buffer with its inputs, so one wide tensor widens them all.
void unify_concats(Graph& graph) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Node& node : graph.nodes) {
      if (node.needs_kernel()) continue;
      for (const TensorId part : node.inputs) {
        if (graph.tensors[part].half == graph.tensors[node.output].half) continue;
        graph.tensors[part].half = graph.tensors[node.output].half = false;
        changed = true;
      }
    }
  }
}

fb::Width reason_for(const Tensor& tensor, float peak, bool exact) {
  using enum fb::Width;
  if (tensor.half) return Half;
  if (tensor.pixels().is(1)) return OnePixel;
  if (exact) return Exact;
  if (suits_half(peak)) return WideWeights;
  return peak < kLeastPeak ? TooSmall : TooLarge;
}

}  // namespace

bool weights_suit_half(const std::vector<float>& weights) {
  const float peak = peak_of(weights);
  return suits_half(peak) && (peak <= kLastWholeHalf || !are_whole(weights));
}

std::vector<WidthChoice> choose_precision(Graph& graph, const std::vector<Probe>& probes) {
  struct Measured {
    float peak = 0;
    HalfSumError error;
    SubnormalShare share;
  };
  std::vector<std::vector<Measured>> by_probe(probes.size());
  parallel_for(probes.size(), [&](size_t probe) {
    const Results results = interpret(graph, probes[probe]);
    for (const Node& node : graph.nodes) {
      by_probe[probe].push_back(
          node.output == kNoTensor ? Measured{}
                                   : Measured{peak_of(results.tensors[node.output].values),
                                              measure_half_sums(node, results),
                                              SubnormalShare(results.tensors[node.output].values)});
    }
  });

  std::array<float, 2> tops{};  // without the guess, and with it
  for (size_t probe = 0; probe < probes.size(); ++probe) {
    float& top = tops.at(probes[probe].is_guess ? 1 : 0);
    top = std::max(top, std::ranges::max(by_probe[probe], {}, &Measured::peak).peak);
  }
  const std::vector<bool> exact = exact_tensors(graph);
  std::vector<WidthChoice> choices(graph.tensors.size());
  std::vector<bool> has_subnormals(graph.tensors.size());
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    Node& node = graph.nodes[index];
    if (node.output == kNoTensor) continue;
    Measured all;
    for (size_t probe = 0; probe < probes.size(); ++probe) {
      const Measured& measured = by_probe[probe][index];
      if (!probes[probe].is_guess) {
        all.peak = std::max(all.peak, measured.peak);
        all.error += measured.error;
        all.share += measured.share;
      } else if (tops[1] <= kMostGrowth * tops[0]) {
        if (measured.peak * kHeadroomOfGuess > kLargestHalf)
          all.peak = std::max(all.peak, measured.peak);
        all.error.peak =
            std::max(all.error.peak, measured.error.peak * kHeadroomOfGuess / kHeadroom);
      }
    }
    Tensor& output = graph.tensors[node.output];
    // One pixel an item, as after a mean, is too little data for FP16 to save anything.
    output.half = suits_half(all.peak) && !output.pixels().is(1) && !exact[node.output];
    if (auto* layer = node.as<Recurrence>())
      layer->half_weights = weights_suit_half(layer->weights);
    if (auto* pick = node.as<PickRows>())
      pick->half_table = weights_suit_half(pick->table) && !exact[node.output];
    choose_for_weights(node.as<Conv>(), all.error, output);
    choose_for_weights(node.as<Depthwise>(), all.error, output);
    const auto matters = [&](double error) { return all.error.relative(error) > kMostSumError; };
    choices[node.output] = {reason_for(output, all.peak, exact[node.output]), all.peak,
                            all.share.matters(), matters(all.error.flushed_weights),
                            matters(all.error.flushed_products)};
    if (matters(all.error.flushed_inputs)) choices[node.inputs[0]].values_need_subnormals = true;
    has_subnormals[node.output] = all.share.squared_part > 0;
  }
  // Small values that matter come, channel by channel, from the last layer that mixed the channels.
  for (const Node& node : std::views::reverse(graph.nodes)) {
    if (node.output == kNoTensor || node.as<Conv>() != nullptr) continue;
    for (const TensorId input : node.inputs) {
      if (choices[node.output].values_need_subnormals && has_subnormals[input])
        choices[input].values_need_subnormals = true;
    }
  }
  unify_concats(graph);
  for (size_t id = 0; id < choices.size(); ++id) {
    if (choices[id].width == fb::Width::Half && !graph.tensors[id].half) {
      choices[id].width = fb::Width::WideNeighbour;
    }
  }
  return choices;
}

void avoid_subnormals(Graph& graph, const std::vector<WidthChoice>& choices) {
  for (Node& node : graph.nodes) {
    if (node.output == kNoTensor) continue;
    const WidthChoice& choice = choices[node.output];
    avoid_subnormals_in(node.as<Conv>(), choice);
    avoid_subnormals_in(node.as<Depthwise>(), choice);
    if (choice.values_need_subnormals || choice.weights_need_subnormals)
      graph.tensors[node.output].half = false;
  }
  unify_concats(graph);
}

}  // namespace ocrc::compiler
