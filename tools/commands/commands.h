// The program's commands, one in each file of this folder. main.cpp fills in their arguments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/benchmark/measure.h"
#include "tools/engine/session.h"
#include "tools/models/ocr_files.h"
#include "tools/reading/page_format.h"

namespace ocrc::tools {

struct CompileArguments {
  std::string model;  // an ONNX file or a model name; empty when `files` are given
  OcrFiles files;
  std::vector<std::string> targets{"host"};
  std::optional<uint32_t> device;
  std::filesystem::path output = "model.ocrplan";
  std::vector<std::string> shapes;
  bool no_fallback = false;
  compiler::Precision precision = compiler::Precision::kSafeFp16;
  std::optional<float> squeeze;
  std::filesystem::path calibration;
  std::string dump_after;
};
void compile_command(const CompileArguments& arguments);

struct ReadArguments {
  std::vector<std::filesystem::path> paths;
  SessionOptions session;
  PageFormat format = PageFormat::kText;
};
void read_command(const ReadArguments& arguments);

struct RunArguments {
  SessionOptions session;
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> outputs;
};
void run_command(const RunArguments& arguments);

struct InspectArguments {
  std::filesystem::path plan;
  bool json = false;
  bool steps = false;
};
void inspect_command(const InspectArguments& arguments);

struct DevicesArguments {
  bool json = false;
};
void devices_command(const DevicesArguments& arguments);

struct BenchArguments {
  std::string plan_or_model;
  std::vector<std::filesystem::path> pictures;
  std::vector<std::string> shapes;
  bool networks = false;
  std::optional<uint32_t> device;
  BenchmarkSettings settings;
  bool json = false;
  std::filesystem::path trace = "trace.json";
};
void bench_command(const BenchArguments& arguments);

}  // namespace ocrc::tools
