#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "sdk/models/catalogue.h"
#include "tools/commands/commands.h"
#include "tools/tuning/tuner.h"

namespace ocrc::tools {
namespace {

void run_process(std::vector<std::string> words) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  pid_t child = 0;
  if (const int error = posix_spawn(&child, argv[0], nullptr, nullptr, argv.data(), environ)) {
    sdk::fail("{} cannot be started: {}.", words[0], std::strerror(error));
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

// Always another process, even for this machine's GPU: a candidate may crash the driver.
std::vector<std::string> trials_process(const TuneArguments& arguments, const Bundle& bundle) {
  const std::string folder = std::filesystem::absolute(bundle.folder());
  if (!arguments.run_with.empty()) {
    setenv("BUNDLE", folder.c_str(), 1);
    return {"/bin/sh", "-c", arguments.run_with};
  }
  std::vector<std::string> words{"/proc/self/exe", "trials", folder};
  if (const auto device = arguments.model.device) {
    words.push_back(std::format("--device={}", *device));
  }
  return words;
}

// Starts the process again for as long as each start gets further.
Times run_trials(const TuneArguments& arguments, const Bundle& bundle, const Round& round) {
  Times times;
  while (times.trials.size() < round.trials.size()) {
    run_process(trials_process(arguments, bundle));
    const std::optional<Times> now = bundle.times();
    if (now && now->round_id == round.id && now->trials.size() > times.trials.size()) {
      times = *now;
    } else if (arguments.run_with.empty()) {
      sdk::fail(
          "the trials cannot run on this machine.\n  For another device, give --run-with or "
          "--bundle.");
    } else {
      sdk::fail(
          "the command of --run-with brought back no new times.\n"
          "  It must run `ocrc-device trials` on a copy of $BUNDLE, and copy times.json back.");
    }
  }
  return times;
}

void tune_to_the_end(const TuneArguments& arguments, Tuner& tuner) {
  const Bundle bundle(arguments.output.string() + ".bundle");
  try {
    while (const std::optional<Round> round = tuner.export_round(bundle)) {
      tuner.import_round(bundle, *round, run_trials(arguments, bundle, *round));
    }
  } catch (...) {
    bundle.remove();
    throw;
  }
  sdk::print(tuner.outcome());
}

void tune_one_round_by_hand(const Bundle& bundle, Tuner& tuner) {
  const std::optional<Round> round = bundle.round();
  const std::optional<Times> times = bundle.times();
  if (round && times) tuner.import_round(bundle, *round, *times);
  try {
    if (!tuner.export_round(bundle)) return sdk::print(tuner.outcome());
  } catch (...) {
    bundle.remove();
    throw;
  }
  sdk::progress(
      "wrote {0}. Run `ocrc-device trials` on a copy of it, copy times.json back into {0}, and "
      "repeat this command.",
      bundle.folder().string());
}

}  // namespace

void tune_command(const TuneArguments& arguments) {
  if (arguments.model.targets.size() != 1) {
    sdk::fail("a tuning file is for one target.\n  Run `ocrc tune` once for each.");
  }
  sdk::ModelArguments model = arguments.model;
  const bool is_set = model.model.empty() || sdk::is_model_name(model.model);
  model.without_cls = is_set;  // it runs on few pages
  const compiler::Compilation compilation = sdk::prepare_model(model, {.fallback = false});
  if (!arguments.time_at.empty() && is_set) {
    sdk::fail("--time-at is for a single network.\n  Leave it out.");
  }
  Tuner tuner(compilation, arguments.output,
              {arguments.limits, arguments.time_at, arguments.host_clock});
  if (arguments.bundle.empty()) {
    tune_to_the_end(arguments, tuner);
  } else {
    tune_one_round_by_hand(Bundle(arguments.bundle), tuner);
  }
}

}  // namespace ocrc::tools
