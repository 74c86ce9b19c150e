// The program's commands, one in each file of this folder. command_line/ fills in their arguments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sdk/compiling/compile.h"
#include "sdk/compiling/model.h"
#include "sdk/engine/session.h"
#include "sdk/models/language_choice.h"
#include "sdk/options/read_choices.h"
#include "tools/benchmark/bench.h"
#include "tools/tuning/search.h"

namespace ocrc::tools {

struct TuneArguments {
  sdk::ModelArguments model;
  std::filesystem::path output = "tuning.json";
  SearchLimits limits;
  std::vector<std::string> time_at;
  bool host_clock = false;
  std::string run_with;
  std::filesystem::path bundle;
};
void tune_command(const TuneArguments& arguments);

struct ReadArguments {
  std::vector<std::filesystem::path> paths;
  sdk::SessionOptions session;
  sdk::ModelChoice model;  // used when the session has no plan
  sdk::ReadChoices choices;
  std::filesystem::path output;
  bool quiet = false;
  bool verbose = false;
};
void read_command(const ReadArguments& arguments);

struct RunArguments {
  sdk::SessionOptions session;
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> outputs;
};
void run_command(const RunArguments& arguments);

struct TargetsArguments {
  std::string name;
  bool json = false;
  std::filesystem::path adopt;
};
void targets_command(const TargetsArguments& arguments);

struct LanguagesArguments {
  std::vector<std::string> models;
  bool json = false;
};
void languages_command(const LanguagesArguments& arguments);

void bench_command(const BenchOptions& arguments);

}  // namespace ocrc::tools
