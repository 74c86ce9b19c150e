#include "compiler/compile.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/import/import.h"
#include "compiler/import/ocr_graphs.h"
#include "compiler/pipeline.h"
#include "compiler/plan/expectation.h"

namespace ocrc::compiler {
namespace {

std::string likely_cause(const Recogniser& rec, size_t classes) {
  const auto empty = std::ranges::find(rec.dictionary, "");
  if (empty != rec.dictionary.end()) {
    return formatted(" Its entry {} is an empty line.", empty - rec.dictionary.begin() + 1);
  }
  const bool fits_without_space = rec.space_class == true && rec.dictionary.size() + 1 == classes;
  return fits_without_space ? " If it was trained without a space, add --use-space-char false."
                            : "";
}

// Class 0 is the CTC blank. Most models end with a class for the space.
std::vector<std::string> characters_of(const Recogniser& rec, const Graph& recogniser) {
  const size_t classes = recogniser.tensors[recogniser.nodes.back().inputs[0]].channels;
  std::vector<std::string> characters{""};
  characters.insert(characters.end(), rec.dictionary.begin(), rec.dictionary.end());
  // A dictionary may list the space itself.
  const bool complete =
      characters.size() == classes && (!rec.space_class.has_value() || characters.back() == " ");
  const bool has_space = rec.space_class.value_or(true);
  if (has_space && !complete) characters.emplace_back(" ");
  if (characters.size() != classes) {
    fail(
        "the dictionary has {} entries, but {} has {} classes and so needs {}, beside the "
        "blank{}.\n"
        "  Give the dictionary that the model was trained with, using --dict.{}",
        rec.dictionary.size(), rec.model.file.string(), classes, classes - (has_space ? 2 : 1),
        has_space ? " and the space" : "", likely_cause(rec, classes));
  }
  return characters;
}

}  // namespace

Compilation prepare_network(const std::filesystem::path& file, const InputShapes& shapes,
                            const CompileOptions& options) {
  std::vector<Graph> graphs;
  graphs.push_back(import_model(load_onnx(file), shapes));
  graphs[0].name = "network";
  // Files that do not fit are refused even where no target has a narrow type to choose.
  if (!options.calibration.pictures.empty() || !options.calibration.tensors.empty())
    range_probes(graphs[0], options.calibration);
  return {std::move(graphs), std::nullopt, options};
}

Compilation prepare_ocr(const OcrSet& set, const CompileOptions& options) {
  std::vector<Graph> graphs;
  graphs.push_back(import_detector(set.det));
  graphs.push_back(import_recogniser(set.rec.model));
  TextSettings text{characters_of(set.rec, graphs.back()), set.pixel_threshold, set.box_threshold,
                    set.unclip_ratio, set.rec.squeeze};
  if (set.cls) graphs.push_back(import_classifier(*set.cls));
  if (set.script) graphs.push_back(import_script_classifier(*set.script));
  text.scripts = set.scripts;
  for (const Recogniser& rec : set.further_recs) {
    Graph& graph = graphs.emplace_back(import_recogniser(rec.model));
    graph.name = rec.program;
    graph.loads_on_first_use = true;
    text.recognisers.push_back({rec.program, characters_of(rec, graph), rec.squeeze});
  }
  return {std::move(graphs), std::move(text), options};
}

Expectation expect_of_network(const std::filesystem::path& file, const InputShapes& shapes) {
  return expectation_of(import_model(load_onnx(file), shapes));
}

Expectation expect_of_ocr_network(std::string_view role, const PictureModel& model) {
  if (role == "det") return expectation_of(import_detector(model));
  if (role == "script") return expectation_of(import_script_classifier(model));
  return expectation_of(role == "rec" ? import_recogniser(model) : import_classifier(model));
}

ModelSummary summarise_model(const std::filesystem::path& file, std::string_view content) {
  OnnxModel model = load_onnx(file, content);
  ModelSummary summary{.metadata = std::move(model.metadata),
                       .data_files = std::move(model.data_files)};
  for (const OnnxInput& input : model.inputs) {
    summary.input_names.push_back(input.name);
    summary.input_shapes.push_back(input.shape);
  }
  return summary;
}

}  // namespace ocrc::compiler
