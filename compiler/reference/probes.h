// Inputs that the compiler makes for itself, to measure ranges and to write known-answer tests.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/compile.h"
#include "compiler/ir/graph.h"
#include "schemas/plan_generated.h"

namespace ocrc::compiler {

// All the input of one item.
struct Probe {
  int granules = 1;
  int cross = 1;
  std::vector<std::vector<float>> inputs;  // one for each Input node, in the model's layout
  std::vector<uint8_t> picture;            // for a SampleImage node
  fb::Sample sample;
  std::vector<uint32_t> allowed{};  // for an ArgMax node, as in Space.Allowed; empty for no limit
  std::vector<fb::Rib> ribs{};      // one for each column, if the sample has them
  bool is_guess = false;            // the network is probably not meant for it
};

// How many ribs the "samples" port has room for in each granule; zero for a graph that takes none.
int ribs_in_granule(const Graph& graph);
// Of that port, for each granule; or for each item, where there are no ribs.
constexpr int64_t sample_bytes(int ribs) {
  return static_cast<int64_t>(sizeof(fb::Sample) + ribs * sizeof(fb::Rib));
}

// An item that is about `side` pixels along each open axis, with no input yet.
Probe sized_probe(const Graph& graph, int side);

// Takes a picture as it is.
fb::Sample whole_picture(uint32_t width, uint32_t height, uint32_t stride, fb::PixelFormat format);

// Text-like strokes or noise, and the extremes that are known to drive activations up. A graph
// that samples pictures also gets pieces of the `calibration` ones; any other gets only those.
std::vector<Probe> range_probes(const Graph& graph, const Calibration& calibration);

// The most ordinary of those.
Probe usual_probe(const Graph& graph, const Calibration& calibration);

// One small batch, with items of unequal length where the graph allows.
std::vector<Probe> self_test_probes(const Graph& graph);

}  // namespace ocrc::compiler
