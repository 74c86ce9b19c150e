// The compiler's half of tuning: writes each round's bundle, and learns from its times.
#pragma once

#include <string>
#include <vector>

#include "compiler/pipeline.h"
#include "tools/tuning/tuning_file.h"

namespace ocrc::tools {

struct TunerOptions {
  SearchLimits limits;
  std::vector<std::string> shapes;  // at which a network with open sizes is timed
  bool host_clock = false;
};

class Tuner {
 public:
  // `model` has one target, and outlives the tuner. Resumes from `output` if that exists.
  Tuner(const compiler::Compilation& model, const std::filesystem::path& output,
        TunerOptions options);

  // Nothing when the search is over.
  std::optional<Round> export_round(const Bundle& bundle) const;
  // Saves the tuning file. Ignores a round that it has seen.
  void import_round(const Bundle& bundle, const Round& round, const Times& times);

  std::string outcome() const;

 private:
  void check_origin(const Bundle& bundle, const Round& round, const Times& times) const;
  void adopt_if_faster(const Tiles& table, const Timing& whole);
  void report_rejections(const SearchHistory& before) const;

  const compiler::Compilation& model_;
  TunerOptions options_;
  TuningFile file_;
  std::vector<compiler::Program> programs_;
  Search search_;
  std::vector<uint8_t> untuned_plan_;
};

}  // namespace ocrc::tools
