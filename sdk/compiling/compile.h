// From a model's files to a plan file, with its report and its depfile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sdk/compiling/model.h"

namespace ocrc::sdk {

struct PageSize {
  uint32_t width = 0;
  uint32_t height = 0;
};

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

void compile_to_file(const CompileArguments& arguments);

}  // namespace ocrc::sdk
