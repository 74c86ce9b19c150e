#include "tools/tuning/tuner.h"

#include <algorithm>

#include "compiler/schedule/storage.h"
#include "sdk/models/sha256.h"
#include "sdk/support/files.h"
#include "sdk/support/json.h"
#include "sdk/support/messages.h"
#include "tools/benchmark/measure.h"

namespace ocrc::tools {
namespace {

std::vector<compiler::Program> programs_to_tune(const compiler::Compilation& model) {
  if (model.targets()[0].cpu)
    sdk::fail("the CPU has no tiles to tune.\n  Name a GPU with --target.");
  return model.programs(model.targets()[0]);
}

std::map<std::string, TileChoices> choices_in(const std::vector<compiler::Program>& programs) {
  std::map<std::string, TileChoices> choices;
  for (const compiler::Program& program : programs) {
    for (const compiler::Kernel& kernel : program.kernels) {
      TileChoices own{kernel.tile};
      std::set<std::string> seen{kernel.tile};
      std::ranges::copy_if(kernel.other_tiles, std::back_inserter(own.others),
                           [&](const std::string& tile) { return seen.insert(tile).second; });
      if (!own.others.empty()) choices.emplace(kernel.tuning_key, std::move(own));
    }
  }
  return choices;
}

// A single network's outputs are compared whole, and need no help.
std::map<std::string, int64_t> feature_bytes(const std::vector<compiler::Program>& programs) {
  std::map<std::string, int64_t> bytes;
  for (const compiler::Program& program : programs) {
    const compiler::Graph& graph = *program.graph;
    if (graph.name == "network" || program.features == compiler::kNoTensor) continue;
    bytes[graph.name] = compiler::bytes_per_cell(graph.tensors[program.features]);
  }
  return bytes;
}

void require_fixed_inputs(const compiler::Program& program) {
  for (const compiler::Port& port : program.ports) {
    const auto is_open = [](compiler::Dim dim) { return dim.ragged || dim.cross; };
    if (port.output || std::ranges::none_of(port.shape, is_open)) continue;
    sdk::fail(
        "input \"{0}\" has open sizes.\n"
        "  Say which to time, as in --time-at {0}=1,3,224,224, or fix them with --shape.",
        port.name);
  }
}

double median_ms(const std::vector<double>& us) {
  return sdk::rounded(percentile(us, 0.5) / 1e3, 4);
}

}  // namespace

Tuner::Tuner(const compiler::Compilation& model, const std::filesystem::path& output,
             TunerOptions options)
    : model_(model),
      options_(std::move(options)),
      file_(open_tuning_file(output, model.targets()[0].name)),
      programs_(programs_to_tune(model)),
      search_(choices_in(programs_), file_.search),
      untuned_plan_(model.plan()) {
  if (search_.choices().empty()) {
    sdk::fail("no kernel of this model has a choice of tiles.\n  Compile it without --tuning.");
  }
  if (options_.shapes.empty()) require_fixed_inputs(programs_[0]);
  sdk::check_outputs({output}, {});
}

std::optional<Round> Tuner::export_round(const Bundle& bundle) const {
  bundle.remove();
  Round round{.number = search_.history().rounds + 1,
              .untuned_sha256 = sdk::sha256(sdk::as_chars(untuned_plan_)),
              .shapes = options_.shapes,
              .host_clock = options_.host_clock,
              .feature_bytes = feature_bytes(programs_),
              .trials = search_.next_trials(options_.limits)};
  if (round.trials.empty()) return std::nullopt;
  round.id = sdk::sha256(sdk::to_text({round.number, round.untuned_sha256, round.shapes,
                                       round.host_clock, round.trials, file_.tuning.device}));
  sdk::progress("round {}: compiling {} trials for {} kernels", round.number, round.trials.size(),
                search_.choices().size());
  sdk::make_folder(bundle.folder());
  sdk::write_file(bundle.untuned_plan(), sdk::as_chars(untuned_plan_));
  for (size_t i = 0; i < round.trials.size(); ++i) {
    const compiler::Tuning trial{.target = file_.tuning.target, .tiles = round.trials[i]};
    sdk::write_file(bundle.trial_plan(i), sdk::as_chars(model_.plan({&trial, 1})));
  }
  bundle.write(round);
  return round;
}

void Tuner::check_origin(const Bundle& bundle, const Round& round, const Times& times) const {
  const compiler::Tuning& tuning = file_.tuning;
  if (round.untuned_sha256 != sdk::sha256(sdk::as_chars(untuned_plan_))) {
    sdk::fail(
        "{} was made for another model or target.\n  Give the same options, or another --bundle.",
        bundle.folder().string());
  }
  if (times.round_id != round.id || times.trials.size() != round.trials.size()) {
    sdk::fail(
        "{} is incomplete, or from another round.\n"
        "  Run `ocrc-device trials` on the bundle again, and copy that file back.",
        bundle.times_file().string());
  }
  if (!tuning.device.empty() && (tuning.device != times.device || tuning.driver != times.driver)) {
    sdk::fail("{} was measured on {} ({}), not on {} ({}).\n  Name another file with --output.",
              tuning.file.string(), tuning.device, tuning.driver, times.device, times.driver);
  }
}

void Tuner::import_round(const Bundle& bundle, const Round& round, const Times& times) {
  check_origin(bundle, round, times);
  if (round.number <= search_.history().rounds) return;
  const Tiles table = search_.winners();
  search_.record(round.trials, times.trials);
  report_rejections(file_.search);
  file_.search = search_.history();
  file_.tuning.device = times.device;
  file_.tuning.driver = times.driver;
  for (size_t i = 0; i < round.trials.size(); ++i) {
    if (round.trials[i] == table && times.trials[i].failure.empty()) {
      adopt_if_faster(table, times.trials[i].whole);
    }
  }
  std::erase_if(file_.tuning.tiles, [&](const auto& entry) {
    return file_.search.kernels[entry.first].rejected.contains(entry.second);
  });
  save(file_);
  sdk::progress("round {}: {} of {} kernels have a faster tile", round.number,
                search_.winners().size(), search_.choices().size());
}

// Kernels that are faster alone may be slower together, where they overlap or feed one another.
void Tuner::adopt_if_faster(const Tiles& table, const Timing& whole) {
  const double untuned_ms = median_ms(whole.untuned_us);
  const double tuned_ms = median_ms(whole.trial_us);
  if (tuned_ms >= untuned_ms) {
    sdk::note(
        "the faster tiles together take {:.3f} ms, against {:.3f} ms untuned, and are not kept.",
        tuned_ms, untuned_ms);
    return;
  }
  Tiles& tiles = file_.tuning.tiles;
  std::erase_if(tiles, [&](const auto& entry) { return search_.choices().contains(entry.first); });
  tiles.insert(table.begin(), table.end());
  file_.untuned_ms = untuned_ms;
  file_.tuned_ms = tuned_ms;
}

void Tuner::report_rejections(const SearchHistory& before) const {
  for (const auto& [key, kernel] : search_.history().kernels) {
    for (const auto& [tile, reason] : kernel.rejected) {
      if (before.kernels.contains(key) && before.kernels.at(key).rejected.contains(tile)) continue;
      sdk::note("rejected \"{}\" for \"{}\": {}", tile, key, reason);
    }
  }
}

std::string Tuner::outcome() const {
  const compiler::Tuning& tuning = file_.tuning;
  const auto tuned = std::ranges::count_if(
      tuning.tiles, [&](const auto& entry) { return search_.choices().contains(entry.first); });
  if (tuned == 0) {
    return std::format("{}: nothing is faster than the usual tiles on {}\n", tuning.file.string(),
                       tuning.device);
  }
  return std::format(
      "{}: tiles for {} of {} kernels; on {}, {:.3f} ms untuned and {:.3f} ms tuned\n",
      tuning.file.string(), tuned, search_.choices().size(), tuning.device, file_.untuned_ms,
      file_.tuned_ms);
}

}  // namespace ocrc::tools
