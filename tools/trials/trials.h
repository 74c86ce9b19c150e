// The device's half of tuning: checks and times the trials of a bundle.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ocrc::tools {

struct TrialsArguments {
  std::filesystem::path bundle;
  std::optional<uint32_t> device;
};

// Saves each result at once. A trial that takes the process down counts as failed, and the next
// run goes on after it.
void trials_command(const TrialsArguments& arguments);

}  // namespace ocrc::tools
