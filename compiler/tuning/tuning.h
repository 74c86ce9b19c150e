// Tiles measured to be faster than a target's own. docs/reference/tuning.md describes the file.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "compiler/targets/target.h"

namespace ocrc::compiler {

constexpr int kTuningFormat = 1;

using Tiles = std::map<std::string, std::string>;  // by tuning key

struct Tuning {
  std::filesystem::path file;
  std::string target;
  std::string device;
  std::string driver;
  Tiles tiles;
};

Tuning read_tuning(const std::filesystem::path& file);

// Lays each tuning over the tiles of the target that it names, which must be there.
void apply_tunings(std::span<const Tuning> tunings, std::span<Target> targets);

}  // namespace ocrc::compiler
