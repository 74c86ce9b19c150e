#include "compiler/import/ocr_graphs.h"

#include <algorithm>
#include <span>

#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/import/import.h"

namespace ocrc::compiler {
namespace {

constexpr int kDetectorGranule = 32;
constexpr int kRecogniserGranule = 16;
constexpr int kUsualLineHeight = 48;
constexpr TypicalBatch kTypicalDoubtfulLines = {.items = 8, .length = 256};

[[noreturn]] void fail_role(const PictureModel& model, std::string_view role,
                            std::string_view expected) {
  fail("{}: this is not a {} model: {}.\n  Check which file goes with --det, --rec and --cls.",
       model.file.string(), role, expected);
}

// A model with one channel gets the picture's brightness.
void read_grey(Graph& graph, bool bgr) {
  const TensorId grey = graph.nodes[0].output;
  graph.nodes[0].output = graph.add_tensor(graph.tensors[grey].with_channels(3));
  Conv luma{{}, {0.299F, 0.587F, 0.114F}, {0}};
  if (bgr) std::ranges::reverse(luma.weights);
  graph.nodes.insert(graph.nodes.begin() + 1,
                     {graph.nodes[0].name, luma, {graph.nodes[0].output}, grey});
}

// A size of 0 takes the file's own, or else the one in `model`; -1 must be open.
Graph import_sampled(const PictureModel& model, std::string name, std::string_view role, Pair size,
                     int granule) {
  const OnnxModel onnx = load_onnx(model.file, model.content);
  Ints shape = onnx.inputs.size() == 1 ? onnx.inputs[0].shape : Ints{};
  const auto has_colours = [&](size_t axis) { return shape[axis] == 3 || shape[axis] == 1; };
  const size_t channels = shape.size() == 4 && !has_colours(1) && has_colours(3) ? 3 : 1;
  if (onnx.outputs.size() != 1 || shape.size() != 4 ||
      (!has_colours(channels) && shape[channels] != -1) || shape[0] > 1) {
    fail_role(model, role, "it should have one input of [N, 3 or 1, H, W] and one output");
  }
  if (shape[channels] < 0) shape[channels] = 3;
  const std::span sides(&shape[channels == 1 ? 2 : 1], 2);
  const Pair given{model.height > 0 ? model.height : kUsualLineHeight, model.width};
  for (size_t i = 0; i < 2; ++i) {
    if (size[i] < 0 && sides[i] > 0) {
      fail(
          "{}: its input's {} is fixed at {}, but a {} model takes any.\n"
          "  Check which file goes with --det, --rec and --cls, or export it with that size open.",
          model.file.string(), i == 0 ? "height" : "width", sides[i], role);
    }
    if (size[i] == 0 && sides[i] < 0) sides[i] = given[i];
  }
  Graph graph = import_model(
      onnx, {{onnx.inputs[0].name, shape}},
      {.least_granule = granule, .items_run_apart = true, .has_margins = size[0] == 0});
  graph.name = std::move(name);

  const Normalisation& normalisation = model.normalisation;
  SampleImage sample{.bgr = normalisation.bgr,
                     .transposed = size[0] == 0 && size[1] < 0,
                     .of_lines = size[0] == 0};
  if (sample.of_lines) graph.typical = kTypicalLines;
  for (size_t i = 0; i < 3; ++i) {
    sample.scale[i] = 1 / (255 * normalisation.deviation[i]);
    sample.bias[i] = -normalisation.mean[i] / normalisation.deviation[i];
  }
  graph.nodes[0].operation = sample;
  if (shape[channels] == 1) read_grey(graph, sample.bgr);
  return graph;
}

const Output& output_of(const Graph& graph) {
  return std::get<Output>(graph.nodes.back().operation);
}

}  // namespace

Graph import_detector(const PictureModel& model) {
  Graph graph = import_sampled(model, "det", "text detection", {-1, -1}, kDetectorGranule);
  const Tensor input = graph.tensors[graph.nodes[0].output];
  if (output_of(graph).map.factors !=
          std::vector<Factor>{{input.rows, kRow}, {input.columns, kColumn}} ||
      graph.tensors[graph.nodes.back().inputs[0]].channels != 1) {
    fail_role(model, "text detection", "its output should be one probability for each pixel");
  }
  Node output = std::move(graph.nodes.back());
  graph.nodes.pop_back();
  const Tensor blocks{{input.rows.count / kMapBlock, true},
                      {input.columns.count / kMapBlock, false, true},
                      kMapBlock * kMapBlock};
  output.inputs = {
      graph.append(output.name, Reblock{{1, 1}, {kMapBlock, kMapBlock}}, output.inputs, blocks)};
  output.operation = MapOutput{};
  graph.nodes.push_back(std::move(output));
  return graph;
}

Graph import_classifier(const PictureModel& model) {
  Graph graph = import_sampled(model, "cls", "line orientation", {0, 0}, 1);
  if (output_of(graph).shape != Shape{{1}, {2}}) {
    fail_role(model, "line orientation", "it should have two classes");
  }
  std::get<Output>(graph.nodes.back().operation).name = "probabilities";
  graph.loads_on_first_use = true;  // an upright page never needs it
  return graph;
}

Graph import_script_classifier(const PictureModel& model) {
  Graph graph = import_sampled(model, "script", "script", {0, -1}, kRecogniserGranule);
  std::get<Output>(graph.nodes.back().operation).name = "probabilities";
  graph.typical = kTypicalDoubtfulLines;
  graph.loads_on_first_use = true;  // a page that reads well never needs it
  return graph;
}

Graph import_recogniser(const PictureModel& model) {
  Graph graph = import_sampled(model, "rec", "text recognition", {0, -1}, kRecogniserGranule);
  Node& last = graph.nodes.back();
  const Tensor& steps = graph.tensors[last.inputs[0]];
  if (output_of(graph).map.factors !=
          std::vector<Factor>{{steps.rows, kRow}, {{steps.channels}, kChannel}} ||
      !steps.columns.is(1)) {
    fail_role(model, "text recognition",
              "its output should be [N, steps, classes] or [steps, N, classes]");
  }
  // ArgMax takes logits, and does the softmax itself.
  const Node& producer = graph.producer(last.inputs[0]);
  if (const auto* across = producer.as<AcrossChannels>();
      across != nullptr && across->kind == AcrossChannels::Kind::kSoftmax) {
    last.inputs = producer.inputs;
  }
  last.operation = ArgMax{};
  graph.remove_dead_nodes();
  return graph;
}

}  // namespace ocrc::compiler
