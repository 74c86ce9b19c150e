#include "tools/trials/bundle.h"

#include "sdk/support/files.h"
#include "sdk/support/json.h"
#include "sdk/support/messages.h"

namespace ocrc::tools {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, id, number, untuned_sha256, shapes, host_clock,
                                   feature_bytes, trials)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, untuned_us, trial_us)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrialResult, failure, suspect, difference, whole, kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Times, round_id, device, driver, trials)

namespace {

template <typename Content>
std::optional<Content> read_json(const fs::path& file) {
  if (std::error_code ignored; !fs::exists(file, ignored)) return std::nullopt;
  try {
    const auto json = nlohmann::json::parse(sdk::read_file(file));
    if (json.at("version") != OCRC_VERSION) {
      sdk::fail(
          "{} comes from version {}, and this is {}.\n  Use ocrc and ocrc-device of one version.",
          file.string(), json["version"].dump(), OCRC_VERSION);
    }
    return json.get<Content>();
  } catch (const nlohmann::json::exception& error) {
    sdk::fail("{} is damaged: {}\n  Copy it again, or delete it.", file.string(), error.what());
  }
}

void write_json(const fs::path& file, nlohmann::json json) {
  json["version"] = OCRC_VERSION;
  sdk::write_file(file, sdk::to_text(json));
}

}  // namespace

fs::path Bundle::trial_plan(size_t index) const {
  return folder_ / std::format("trial-{}.ocrplan", index + 1);
}

std::optional<Round> Bundle::round() const { return read_json<Round>(round_file()); }

std::optional<Times> Bundle::times() const {
  std::optional<Times> times = read_json<Times>(times_file());
  for (size_t i = 0; times && i < times->trials.size(); ++i) {
    const TrialResult& trial = times->trials[i];
    const size_t passes = trial.whole.untuned_us.size();
    bool whole = !trial.failure.empty() || (passes > 0 && trial.whole.trial_us.size() == passes);
    for (const auto& [key, timing] : trial.kernels) {
      whole = whole && timing.untuned_us.size() == passes && timing.trial_us.size() == passes;
    }
    if (!whole)
      sdk::fail("{} lacks some passes.\n  Delete it, and run again.", times_file().string());
  }
  return times;
}

void Bundle::write(const Round& round) const { write_json(round_file(), round); }
void Bundle::write(const Times& times) const { write_json(times_file(), times); }

void Bundle::remove() const {
  std::error_code ignored;
  for (const fs::path& file : {round_file(), times_file(), untuned_plan()}) {
    fs::remove(file, ignored);
  }
  for (size_t index = 0; fs::remove(trial_plan(index), ignored);) ++index;
  if (fs::is_directory(fs::symlink_status(folder_, ignored))) fs::remove(folder_, ignored);
}

}  // namespace ocrc::tools
