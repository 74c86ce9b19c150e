// Times a program and its steps, with the data of its last batch still on the GPU.
#pragma once

#include <functional>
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
  double in_flight_us = 0;      // as from replay_in_flight(), if that was timed
};

// Uses the host's clock if asked to, or if the GPU has none.
ProgramTime replay(const Engine& engine, const std::string& program, uint32_t repeats,
                   bool host_clock);

// The time for each run while `threads` contexts run the program over and over, sharing submits as
// calls do. `load` makes a call that leaves the program's batch in its context.
double replay_in_flight(const Engine& engine, const std::string& program,
                        const std::function<void()>& load, uint32_t threads, double warm_up_seconds,
                        double seconds);

}  // namespace ocrc::tools
