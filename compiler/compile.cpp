#include "compiler/compile.h"

#include "compiler/error.h"
#include "compiler/import/import.h"
#include "compiler/import/ocr_graphs.h"
#include "compiler/pipeline.h"

namespace ocrc::compiler {
namespace {

// Class 0 is the CTC blank. Most models end with a class for the space.
std::vector<std::string> characters_of(const OcrSet& set, const Graph& recogniser) {
  const size_t classes = recogniser.tensors[recogniser.nodes.back().inputs[0]].channels;
  std::vector<std::string> characters{""};
  characters.insert(characters.end(), set.dictionary.begin(), set.dictionary.end());
  // A dictionary that lists the space itself is complete; one entry short in any other way would
  // shift characters without a sign.
  if (characters.size() != classes || characters.back() != " ") characters.emplace_back(" ");
  if (characters.size() != classes) {
    fail(
        "the dictionary has {} entries, but {} has {} classes and so needs {}, beside the blank "
        "and the space.\n"
        "  Give the dictionary that the model was trained with, using --dict.",
        set.dictionary.size(), set.rec.file.string(), classes, classes - 2);
  }
  return characters;
}

}  // namespace

Compilation prepare_network(const std::filesystem::path& file, const InputShapes& shapes,
                            const CompileOptions& options) {
  std::vector<Graph> graphs;
  graphs.push_back(import_model(load_onnx(file), shapes));
  graphs[0].name = "network";
  return {std::move(graphs), std::nullopt, options};
}

Compilation prepare_ocr(const OcrSet& set, const CompileOptions& options) {
  std::vector<Graph> graphs;
  graphs.push_back(import_detector(set.det));
  graphs.push_back(import_recogniser(set.rec));
  TextSettings text{characters_of(set, graphs.back()), set.pixel_threshold, set.box_threshold,
                    set.unclip_ratio, set.squeeze};
  if (set.cls) graphs.push_back(import_classifier(*set.cls));
  return {std::move(graphs), std::move(text), options};
}

ModelSummary summarise_model(const std::filesystem::path& file) {
  OnnxModel model = load_onnx(file);
  ModelSummary summary{std::move(model.metadata), {}, {}};
  for (const OnnxInput& input : model.inputs) {
    summary.input_names.push_back(input.name);
    summary.input_shapes.push_back(input.shape);
  }
  return summary;
}

}  // namespace ocrc::compiler
