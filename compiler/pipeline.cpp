#include "compiler/pipeline.h"

#include <algorithm>

#include "compiler/ir/print.h"
#include "compiler/passes/choose_precision.h"
#include "compiler/passes/passes.h"

namespace ocrc::compiler {

std::vector<std::string> pass_names() {
  std::vector<std::string> names = rewriting_pass_names();
  names.insert(names.begin(), "import");
  names.emplace_back("choose_precision");
  std::ranges::copy(lowering_pass_names(), std::back_inserter(names));
  return names;
}

std::vector<uint8_t> compile_graphs(std::vector<Graph> graphs, std::optional<TextSettings> text,
                                    const CompileOptions& options) {
  const TextObserver dump = [&](const std::string& pass, const auto& make_text) {
    if (options.dump && pass == options.dump_after) options.dump(make_text());
  };
  const PassObserver dump_graph = [&](const std::string& pass, const Graph& graph) {
    dump(pass, [&] { return to_string(graph); });
  };
  const std::vector<Target> targets =
      variant_targets(options.targets, options.fallback, options.precision == Precision::kSafeFp16);
  PlanContents contents{options.provenance, std::move(text)};
  contents.provenance["compiler"] = "ocrc " OCRC_VERSION;

  std::vector<Graph> half_graphs;
  for (Graph& graph : graphs) {
    dump_graph("import", graph);
    optimise(graph, dump_graph);
    contents.answers.push_back(known_answers(graph, self_test_probes(graph)));
    if (std::ranges::none_of(targets, &Target::float16_storage)) continue;
    Graph& half = half_graphs.emplace_back(graph);
    choose_precision(half, range_probes(half, options.calibration));
    dump_graph("choose_precision", half);
  }
  for (const Target& target : targets) {
    Variant& variant = contents.variants.emplace_back(target);
    for (const Graph& graph : target.float16_storage ? half_graphs : graphs) {
      variant.programs.push_back(lower(graph, target, dump));
    }
  }
  return write_plan(contents);
}

}  // namespace ocrc::compiler
