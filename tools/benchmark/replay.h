// Times a program and its steps, with the data of its last batch still on the GPU.
#pragma once

#include <ocrc.hpp>
#include <string>
#include <vector>

namespace ocrc::tools {

struct ProgramTime {
  std::string name;
  ocrc_program_profile whole{};
  std::vector<ocrc_step_profile> steps;  // valid as long as the engine
  bool host_clock = false;
  bool last_pass_only = false;  // the call took several passes, and this is not all of it
};

// Uses the host's clock if asked to, or if the GPU has none.
ProgramTime replay(const Engine& engine, const std::string& program, uint32_t repeats,
                   bool host_clock);

}  // namespace ocrc::tools
