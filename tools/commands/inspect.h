#pragma once

#include <filesystem>

namespace ocrc::tools {

struct InspectArguments {
  std::filesystem::path plan;
  bool json = false;
  bool steps = false;
  std::filesystem::path html;
};
void inspect_command(const InspectArguments& arguments);

}  // namespace ocrc::tools
