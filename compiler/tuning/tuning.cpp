#include "compiler/tuning/tuning.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "compiler/error.h"

namespace ocrc::compiler {

Tuning read_tuning(const std::filesystem::path& file) {
  std::ifstream stream(file);
  if (!stream || std::filesystem::is_directory(file)) {
    fail("{}: cannot open it.\n  Check the path.", file.string());
  }
  std::string place;
  try {
    const auto json = nlohmann::json::parse(stream);
    const auto read = [&](const char* key, auto& value) {
      place = formatted(" at \"{}\"", key);
      json.at(key).get_to(value);
    };
    double format = 0;
    read("format", format);
    if (format > kTuningFormat) {
      fail("{} is in format {}, and this ocrc reads up to format {}.\n  Update ocrc.",
           file.string(), format, kTuningFormat);
    }
    Tuning tuning{file};
    read("target", tuning.target);
    read("device", tuning.device);
    read("driver", tuning.driver);
    read("tiles", tuning.tiles);
    return tuning;
  } catch (const nlohmann::json::exception& error) {
    fail("{} is not a tuning file{}: {}\n  `ocrc tune` writes one.", file.string(), place,
         error.what());
  }
}

void apply_tunings(std::span<const Tuning> tunings, std::span<Target> targets) {
  for (const Tuning& tuning : tunings) {
    const Tuning& first = *std::ranges::find(tunings, tuning.target, &Tuning::target);
    if (&first != &tuning) {
      fail("{} and {} are both for target \"{}\".\n  Give one tuning file for each target.",
           first.file.string(), tuning.file.string(), tuning.target);
    }
    const auto target = std::ranges::find(targets, tuning.target, &Target::name);
    if (target == targets.end()) {
      std::string names;
      for (const Target& other : targets) names += (names.empty() ? "" : ", ") + other.name;
      fail("{} is for target \"{}\", not for: {}.\n  Name that target, or leave the file out.",
           tuning.file.string(), tuning.target, names);
    }
    for (const auto& [key, tile] : tuning.tiles) target->tiles[key] = tile;
  }
}

}  // namespace ocrc::compiler
