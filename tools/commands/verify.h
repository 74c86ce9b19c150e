#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ocrc::tools {

struct VerifyArguments {
  std::filesystem::path plan;
  std::vector<std::string> against;  // ONNX files or model names
  std::string variant;               // empty for all
  std::optional<uint32_t> device;
  bool no_device = false;
  bool json = false;
};
void verify_command(const VerifyArguments& arguments);

}  // namespace ocrc::tools
