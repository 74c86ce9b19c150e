// The real models, which scripts/test-models fetches.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <filesystem>

#include "sdk/support/files.h"

namespace ocrc::sdk {

// Skips the test when the file is absent.
inline std::filesystem::path test_model(const std::filesystem::path& name) {
  const std::filesystem::path file =
      environment_variable("OCRC_TEST_MODELS").value_or(OCRC_SOURCE_DIR "/build/models") / name;
  if (!std::filesystem::exists(file)) SKIP(file.string() << " is absent; see scripts/test-models");
  return file;
}

inline constexpr char kTinyDet[] = "PP-OCRv6_tiny_det_onnx/inference.onnx";
inline constexpr char kTinyRec[] = "PP-OCRv6_tiny_rec_onnx/inference.onnx";

}  // namespace ocrc::sdk
