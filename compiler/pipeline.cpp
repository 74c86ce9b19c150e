#include "compiler/pipeline.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/ir/print.h"
#include "compiler/passes/choose_operands.h"
#include "compiler/passes/choose_precision.h"
#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

// A file with no tiles is what tuning gives when nothing beat the target's own.
void require_use(const Tuning& tuning, const Variant& variant) {
  const auto is_tuned = [&](const Kernel& kernel) {
    const auto found = tuning.tiles.find(kernel.tuning_key);
    return found != tuning.tiles.end() && found->second == kernel.tile;
  };
  for (const Program& program : variant.programs) {
    if (tuning.tiles.empty() || std::ranges::any_of(program.kernels, is_tuned)) return;
  }
  fail(
      "{} matches no kernel of this model.\n"
      "  Run `ocrc tune` with the same model, --shape and --precision, or leave the file out.",
      tuning.file.string());
}

}  // namespace

std::vector<std::string> pass_names() {
  std::vector<std::string> names = rewriting_pass_names();
  names.insert(names.begin(), "import");
  names.emplace_back("choose_precision");
  std::ranges::copy(lowering_pass_names(), std::back_inserter(names));
  return names;
}

Compilation::Compilation(std::vector<Graph> graphs, std::optional<TextSettings> text,
                         CompileOptions options)
    : options_(std::move(options)),
      text_(std::move(text)),
      targets_(variant_targets(options_.targets, options_.fallback,
                               options_.precision == Precision::kSafeFp16)),
      graphs_(std::move(graphs)) {
  const PassObserver dump_graph = [&](const std::string& pass, const Graph& graph) {
    dump()(pass, [&] { return to_string(graph); });
  };
  const auto any_narrow = [&](bool cpu) {
    return std::ranges::any_of(targets_, [&](const Target& target) {
      return target.float16_storage && target.cpu == cpu;
    });
  };
  for (Graph& graph : graphs_) {
    LayerFacts& layers = layers_.emplace_back();
    const PassObserver observe = [&](const std::string& pass, const Graph& now) {
      layers.origins.follow(now);
      dump_graph(pass, now);
    };
    observe("import", graph);
    optimise(graph, observe);
    answers_.push_back(known_answers(graph, self_test_probes(graph)));
    if (any_narrow(true)) {
      choose_operands(narrow_cpu_graphs_.emplace_back(graph), options_.calibration);
    }
    if (!any_narrow(false)) continue;
    Graph& half = half_graphs_.emplace_back(graph);
    layers.widths = choose_precision(half, range_probes(half, options_.calibration));
    const auto has_ieee_half = [](const Target& target) { return target.ieee_half; };
    if (std::ranges::any_of(targets_, has_ieee_half)) ieee_half_graphs_.push_back(half);
    avoid_subnormals(half, layers.widths);
    dump_graph("choose_precision", targets_[0].ieee_half ? ieee_half_graphs_.back() : half);
  }
}

TextObserver Compilation::dump() const {
  return [this](const std::string& pass, const auto& make_text) {
    if (options_.dump && pass == options_.dump_after) options_.dump(make_text());
  };
}

std::vector<Program> Compilation::programs(const Target& target) const {
  std::vector<Program> programs;
  const std::vector<Graph>& narrow = target.cpu         ? narrow_cpu_graphs_
                                     : target.ieee_half ? ieee_half_graphs_
                                                        : half_graphs_;
  for (const Graph& graph : target.float16_storage ? narrow : graphs_) {
    programs.push_back(lower(graph, target, dump()));
  }
  return programs;
}

std::vector<uint8_t> Compilation::plan(std::span<const Tuning> tunings) const {
  std::vector<Target> targets = targets_;
  apply_tunings(tunings, targets);
  PlanContents contents{options_.provenance, text_, answers_, {}, layers_};
  // A target that was named and is FP32 throughout gets exact weights; a mere fallback does not.
  contents.narrow_weights = options_.precision != Precision::kFp32 && !options_.targets.empty() &&
                            std::ranges::all_of(options_.targets, &Target::float16_storage);
  contents.provenance.insert(
      {{"compiler", "ocrc " OCRC_VERSION},
       {"spirv_tools", spirv_tools_version()},
       {"precision", options_.precision == Precision::kFp32 ? "fp32" : "fp16"},
       {"fallback", options_.fallback ? "yes" : "no"}});
  for (const Target& target : options_.targets) {
    std::string& names = contents.provenance["targets"];
    names += (names.empty() ? "" : ",") + target.name;
  }
  for (const Target& target : targets) contents.variants.push_back({target, programs(target)});
  for (const Tuning& tuning : tunings) {
    const auto variant = std::ranges::find(targets, tuning.target, &Target::name) - targets.begin();
    require_use(tuning, contents.variants[variant]);
    contents.provenance["tuning." + tuning.target] = tuning.device + ", " + tuning.driver;
  }
  return write_plan(contents);
}

}  // namespace ocrc::compiler
