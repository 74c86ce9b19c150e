#include "tools/tuning/tuning_file.h"

#include "sdk/support/files.h"
#include "sdk/support/json.h"
#include "sdk/support/messages.h"

namespace ocrc::tools {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KernelHistory, usual, ratios, rejected)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SearchHistory, rounds, kernels, suspects,
                                                last_table)

TuningFile open_tuning_file(const std::filesystem::path& file, const std::string& target) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return {.tuning = {.file = file, .target = target}};
  }
  const compiler::Tuning tuning = compiler::read_tuning(file);
  if (tuning.target != target) {
    sdk::fail("{} is for target \"{}\", not \"{}\".\n  Name another file with --output.",
              file.string(), tuning.target, target);
  }
  try {
    const auto json = nlohmann::json::parse(sdk::read_file(file));
    return {tuning, json.value("untuned_ms", 0.0), json.value("tuned_ms", 0.0),
            json.value("search", SearchHistory{})};
  } catch (const nlohmann::json::exception& error) {
    sdk::fail("{}: its search cannot be resumed: {}\n  Name another file with --output.",
              file.string(), error.what());
  }
}

void save(const TuningFile& file) {
  const compiler::Tuning& tuning = file.tuning;
  sdk::write_file(tuning.file, sdk::to_text({{"format", compiler::kTuningFormat},
                                             {"target", tuning.target},
                                             {"device", tuning.device},
                                             {"driver", tuning.driver},
                                             {"untuned_ms", file.untuned_ms},
                                             {"tuned_ms", file.tuned_ms},
                                             {"tiles", tuning.tiles},
                                             {"search", nlohmann::json(file.search)}},
                                            2));
}

}  // namespace ocrc::tools
