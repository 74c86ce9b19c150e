// The subcommands that both ocrc and ocrc-device have.
#pragma once

#include "tools/benchmark/bench.h"
#include "tools/command_line/program.h"
#include "tools/common/devices.h"
#include "tools/trials/trials.h"

namespace ocrc::tools {

inline void add_host_clock(CLI::App& command, bool& host_clock) {
  command.add_flag("--host-clock", host_clock, "Time steps by the host's clock, not the GPU's");
}

inline CLI::App& add_trials(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("trials", "Check and time a bundle from `ocrc tune`");
  TrialsArguments& arguments = arguments_for(command, trials_command);
  command.add_option("bundle", arguments.bundle, "Its folder, which gets times.json")->required();
  add_device(command, arguments.device);
  return command;
}

inline void add_devices(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("devices", "List this machine's Vulkan devices, and its CPU");
  DevicesArguments& arguments = arguments_for(command, devices_command);
  command.add_flag("--json", arguments.json, "Print a JSON object for each device");
}

inline void add_bench(CLI::App& app, void (*run)(const BenchOptions&), const char* plan_help,
                      const char* pictures_help) {
  CLI::App& command = *app.add_subcommand("bench", "Measure speed and memory");
  BenchOptions& arguments = arguments_for(command, run);
  BenchmarkSettings& settings = arguments.settings;
  command.add_option("plan", arguments.plan, plan_help)->required();
  command.add_option("pictures", arguments.pictures, pictures_help);
  command.add_flag("--networks", arguments.networks,
                   "Time DET on 1024x768 and REC on 48 lines of 48x320, as without pictures");
  command.add_flag("--frames", arguments.frames,
                   "Put the pictures in frames, which the host does not copy");
  add_shapes(command, arguments.shapes, "The shape of a single network's input");
  add_device(command, arguments.device);
  add_cpu_threads(command, arguments.cpu_threads);
  command.add_option("--in-flight", settings.in_flight, "Calls at once, for the throughput")
      ->check(CLI::Range(1, 64))
      ->capture_default_str();
  add_seconds(command, "--seconds", settings.seconds, "How long to time each workload");
  add_seconds(command, "--warm-up", settings.warm_up_seconds,
              "Seconds to keep the GPU busy beforehand");
  add_host_clock(command, settings.host_clock);
  command.add_flag("--json", arguments.json, "Print one JSON object");
  auto* profile = command.add_flag("--profile", settings.profile, "Time each step; write a trace");
  command.add_option("--trace", arguments.trace, "Where the Chrome/Perfetto trace goes")
      ->type_name("FILE")
      ->default_str(arguments.trace.string())
      ->needs(profile);
}

}  // namespace ocrc::tools
