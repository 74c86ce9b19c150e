// A model and its targets, as `compile` and `tune` are given them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sdk/models/ocr_files.h"

namespace ocrc::sdk {

struct ModelArguments {
  std::string model;  // an ONNX file or a model name; empty when `files` are given
  OcrFiles files;     // its settings apply to a named set too
  bool without_cls = false;
  bool without_scripts = false;
  std::vector<std::string> languages;  // as in ModelChoice
  std::vector<std::string> targets{"host"};
  std::optional<uint32_t> device;
  std::vector<std::string> shapes;
  compiler::Precision precision = compiler::Precision::kSafeFp16;
  std::filesystem::path calibration;
};

// `options` holds what the arguments do not say. `sources` gets the model's files that were read.
compiler::Compilation prepare_model(const ModelArguments& arguments,
                                    compiler::CompileOptions options,
                                    std::vector<std::filesystem::path>* sources = nullptr);

}  // namespace ocrc::sdk
