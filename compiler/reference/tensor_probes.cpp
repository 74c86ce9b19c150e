#include "compiler/reference/tensor_probes.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <tuple>

#include "compiler/error.h"
#include "compiler/reference/interpreter.h"

namespace ocrc::compiler {
namespace {

// Pixels along an open side.
constexpr int kProbeSide = 64;
constexpr int kPictureSide = 256;

constexpr Levels kNormalised{-2.5F, 2.5F};
constexpr Levels kShares{0, 1};
constexpr Levels kBytes{0, 255};

std::vector<const Input*> inputs_of(const Graph& graph) {
  std::vector<const Input*> inputs;
  for (const Node& node : graph.nodes) {
    if (node.as<Input>() != nullptr) inputs.push_back(node.as<Input>());
  }
  return inputs;
}

// An integer that indexes nothing and may be large is most often a mask.
Levels range_of(const Input& input, Levels of_floats) {
  if (input.type == Type::kFloat) return of_floats;
  const Levels levels = levels_of(input.type);
  if (input.table_size != 0)
    return {0, std::min(levels.most, static_cast<float>(input.table_size - 1))};
  return is_narrow(input.type) ? levels : kShares;
}

float within(const Input& input, Levels range, float share) {
  const float value = (range.most - range.least) * share + range.least;
  return input.type == Type::kFloat ? value : std::round(value);
}

Probe noise(const Graph& graph, int side, Levels of_floats, std::minstd_rand& random) {
  Probe probe = sized_probe(graph, side);
  for (const Input* input : inputs_of(graph)) {
    const Levels range = range_of(*input, of_floats);
    // Only the engine's raw output is the same in every standard library, so no distribution is
    // used.
    std::ranges::generate(
        probe.inputs.emplace_back(product(input->shape).at(probe.granules, probe.cross)),
        [&] { return within(*input, range, static_cast<float>(random() % 4096) / 4095); });
  }
  return probe;
}

bool is_picture(const Input* input) {
  return input->channels <= 4 && input->channels != 2 &&
         std::ranges::count_if(input->shape,
                               [](Dim size) { return size.open() || size.count > 4; }) == 2;
}

// Training leaves a layer's results with a spread of about 1. So a network takes bytes if, on
// normalised input, its first layer's are nearer to a fiftieth of that.
bool takes_bytes(const Graph& graph) {
  const auto first =
      std::ranges::find_if(graph.nodes, [](const Node& node) { return node.weights() != nullptr; });
  if (first == graph.nodes.end()) return false;
  const Graph start{.tensors = graph.tensors,
                    .nodes = {graph.nodes.begin(), first + 1},
                    .granule = graph.granule};
  std::minstd_rand random;
  std::array<std::vector<float>, 2> results;
  for (auto& values : results)
    values = interpret(start, noise(start, kProbeSide, kNormalised, random))
                 .tensors[first->output]
                 .values;
  double squares = 0;
  for (size_t i = 0; i < results[0].size(); ++i) {
    const double difference = results[0][i] - results[1][i];
    squares += difference * difference;
  }
  return squares > 0 && squares / 2 < static_cast<double>(results[0].size()) / 50;
}

// Stretched over the input, and over its range.
void put_picture(const RgbPicture& picture, const Input& input, Levels range, Probe& probe,
                 std::vector<float>& values) {
  Ints sizes;
  std::vector<size_t> sides;
  for (const Dim size : input.shape) {
    if (size.open() || size.count > 4) sides.push_back(sizes.size());
    sizes.push_back(size.at(probe.granules, probe.cross));
  }
  auto next = values.begin();
  for_each_position(sizes, [&](const Ints& at) {
    const int64_t y = at[sides[0]] * picture.height / sizes[sides[0]];
    const int64_t x = at[sides[1]] * picture.width / sizes[sides[1]];
    int64_t channel = 0;
    for (size_t axis = 0; axis < at.size(); ++axis)
      channel += axis != sides[0] && axis != sides[1] ? at[axis] : 0;
    const uint8_t level = picture.pixels[(y * picture.width + x) * 3 + channel % 3];
    *next++ = within(input, range, static_cast<float>(level) / 255);
  });
}

// The sample's first item. It sets the probe's open sizes.
std::vector<float> first_item(const SampleInput& sample, const Graph& graph, const Input& input,
                              Probe& probe) {
  Ints shape = sample.shape;
  if (graph.batch_axis && shape.size() + 1 == input.shape.size())
    shape.insert(shape.begin() + input.batch_axis, 1);
  Ints item = shape;
  bool fits = shape.size() == input.shape.size() && !sample.values.empty();
  if (fits && graph.batch_axis) item[input.batch_axis] = 1;
  for (size_t axis = 0; fits && axis < item.size(); ++axis) {
    const Dim size = input.shape[axis];
    if (size.open())
      (size.ragged ? probe.granules : probe.cross) = static_cast<int>(item[axis] / size.count);
    fits = size.at(probe.granules, probe.cross) == item[axis];
  }
  if (!fits) {
    fail(
        "{} does not have the shape of input \"{}\", which is {} with a granule g of {}.\n"
        "  Correct the file, or take it out of the --calibrate folder.",
        sample.name, input.name, to_string(input.shape), graph.granule);
  }
  std::vector<float> values;
  for_each_position(item, [&](const Ints& at) {
    int64_t index = 0;
    for (size_t axis = 0; axis < at.size(); ++axis) index = index * shape[axis] + at[axis];
    values.push_back(sample.values[index]);
  });
  return values;
}

// The nth sample of each input go together. An input that has none gets noise.
std::vector<Probe> sampled_probes(const Graph& graph, const std::vector<SampleInput>& samples,
                                  Levels of_floats) {
  const std::vector<const Input*> inputs = inputs_of(graph);
  std::vector<std::vector<const SampleInput*>> by_input(inputs.size());
  for (const SampleInput& sample : samples)
    by_input[std::ranges::find(inputs, sample.input, &Input::name) - inputs.begin()].push_back(
        &sample);
  std::vector<Probe> probes(std::ranges::max(by_input, {}, std::ranges::size).size());
  std::minstd_rand random;
  for (size_t index = 0; index < probes.size(); ++index) {
    Probe& probe = probes[index] = noise(graph, kProbeSide, of_floats, random);
    const auto sample_of = [&](size_t i) { return by_input[i][index % by_input[i].size()]; };
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!by_input[i].empty())
        probe.inputs[i] = first_item(*sample_of(i), graph, *inputs[i], probe);
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
      std::vector<float>& values = probe.inputs[i];
      const size_t count = product(inputs[i]->shape).at(probe.granules, probe.cross);
      if (!by_input[i].empty() && values.size() != count)
        fail("{} differs in its open sizes from the other inputs' files.\n  Make them match.",
             sample_of(i)->name);
      for (size_t at = 0; values.size() < count; ++at) values.push_back(values[at]);
      values.resize(count);
    }
  }
  return probes;
}

}  // namespace

std::vector<Probe> tensor_probes(const Graph& graph, const Calibration& calibration) {
  const std::vector<const Input*> inputs = inputs_of(graph);
  const auto picture = std::ranges::find_if(inputs, is_picture);
  const bool bytes = takes_bytes(graph);
  const Levels usual = bytes ? kBytes : kNormalised;
  std::vector<Probe> probes = sampled_probes(graph, calibration.tensors, usual);
  if (picture == inputs.end() && !calibration.pictures.empty()) {
    fail("no input of this network is a picture.\n  Give --calibrate a folder of .npy files.");
  }
  // In an order of their own, so that the plan does not depend on their names.
  std::vector<const RgbPicture*> pictures;
  for (const RgbPicture& one : calibration.pictures) pictures.push_back(&one);
  std::ranges::sort(pictures, {},
                    [](const RgbPicture* one) { return std::tie(one->width, one->pixels); });
  for (const RgbPicture* one : pictures) {
    std::minstd_rand random;
    Probe& probe = probes.emplace_back(noise(graph, kPictureSide, usual, random));
    put_picture(*one, **picture, range_of(**picture, usual), probe,
                probe.inputs[picture - inputs.begin()]);
  }
  if (!calibration.tensors.empty()) return probes;

  std::minstd_rand random;
  probes.push_back(noise(graph, kProbeSide, usual, random));
  // A network with small weights looks as if it took bytes.
  probes.push_back(noise(graph, kProbeSide, kShares, random));
  if (!bytes && picture != inputs.end() && (*picture)->type == Type::kFloat) {
    probes.push_back(noise(graph, kProbeSide, kBytes, random));
    probes.back().is_guess = true;
  }
  return probes;
}

Probe tensor_test_probe(const Graph& graph) {
  // Its deepest tensors have several pixels, or windows would go untested and a normalisation be
  // all rounding.
  std::minstd_rand random;
  Probe probe = noise(graph, std::max(16, 2 * graph.granule), kShares, random);
  // A plan stores only one period. It is prime, so that no row or plane is like another.
  constexpr size_t kPeriod = 4093;
  for (std::vector<float>& input : probe.inputs) {
    for (size_t i = kPeriod; i < input.size(); ++i) input[i] = input[i - kPeriod];
  }
  return probe;
}

}  // namespace ocrc::compiler
