// The program's commands, one in each file of this folder. command_line/ fills in their arguments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/benchmark/bench.h"
#include "tools/commands/model.h"
#include "tools/commands/read_options.h"
#include "tools/engine/gpu_memory.h"
#include "tools/engine/session.h"
#include "tools/tuning/search.h"

namespace ocrc::tools {

struct Budgets {
  std::optional<uint64_t> max_size;
  std::optional<uint64_t> max_memory;
  PageSize page = {1600, 1600};  // what an OCR set's memory is worked out for
};

struct CompileArguments {
  ModelArguments model;
  std::filesystem::path output = "model.ocrplan";
  std::vector<std::filesystem::path> tunings;
  bool no_fallback = false;
  std::string dump_after;
  Budgets budgets;
  std::filesystem::path depfile;
  std::filesystem::path report;
  bool json = false;
};
void compile_command(const CompileArguments& arguments);

struct TuneArguments {
  ModelArguments model;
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
  SessionOptions session;
  std::string model;  // used when the session has no plan
  ReadChoices choices;
  std::optional<double> pdf_dpi;
  bool quiet = false;
  bool verbose = false;
};
void read_command(const ReadArguments& arguments);

struct RunArguments {
  SessionOptions session;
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

void bench_command(const BenchOptions& arguments);

}  // namespace ocrc::tools
