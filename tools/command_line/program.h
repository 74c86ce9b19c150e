// What the command lines of ocrc and ocrc-device have in common.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <cstdlib>
#include <format>
#include <new>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "sdk/engine/session.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/unfinished_files.h"

namespace ocrc::tools {

inline void add_device(CLI::App& command, std::optional<uint32_t>& device) {
  command
      .add_option_function<std::string>(
          "--device", [&device](const std::string& text) { device = sdk::parse_device(text); },
          "A number from `devices`, or cpu [the best GPU, else the CPU]")
      ->type_name("N|cpu");
}

inline void add_cpu_threads(CLI::App& command, uint32_t& threads) {
  command
      .add_option("--cpu-threads", threads, "The most threads to compute on [one for each core]")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

inline void add_shapes(CLI::App& command, std::vector<std::string>& shapes,
                       const char* description) {
  command.add_option("--shape", shapes, description)
      ->type_name("NAME=1,3,224,224")
      ->allow_extra_args(false);
}

inline void add_seconds(CLI::App& command, const char* name, double& seconds,
                        const char* description) {
  command.add_option(name, seconds, description)
      ->check(CLI::Range(0.0, 86400.0))
      ->capture_default_str();
}

// The arguments of a subcommand, which live as long as it does and go to `run` once parsed.
template <typename Arguments>
Arguments& arguments_for(CLI::App& command, void (*run)(const Arguments&)) {
  const auto arguments = std::make_shared<Arguments>();
  command.callback([arguments, run] { run(*arguments); });
  return *arguments;
}

// Runs the subcommand that is named. Returns one of the exit statuses of docs/reference/cli.md.
inline int run_program(CLI::App& app, int argc, char** argv) {
  constexpr int kUsageError = 2;
  constexpr int kOverBudget = 3;
  sdk::hold_closed_standard_streams();
  sdk::remove_unfinished_files_on_signals();
  app.set_version_flag("--version", app.get_name() + " " OCRC_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App* program, const CLI::Error& error) {
    const auto commands = program->get_subcommands();
    return std::format("error: {}\n  See `{} {}--help`.\n", sdk::escaped(error.what()),
                       program->get_name(), commands.empty() ? "" : commands[0]->get_name() + " ");
  });
  try {
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {  // for the help, or the version
      std::ostringstream answer;
      app.exit(request, answer);
      sdk::print(answer.str());
      return EXIT_SUCCESS;
    }
    if (!app.get_subcommands().empty()) return EXIT_SUCCESS;
    std::fputs(app.help().c_str(), stderr);
    return kUsageError;
  } catch (const CLI::ParseError& error) {
    app.exit(error);
    return kUsageError;
  } catch (const sdk::UsageError& error) {
    app.exit(CLI::ValidationError(error.what()));
    return kUsageError;
  } catch (const sdk::AlreadyReported&) {
    return EXIT_FAILURE;
  } catch (const sdk::OverBudget& error) {
    sdk::report_error(error.what());
    return kOverBudget;
  } catch (const std::bad_alloc&) {
    sdk::report_error("out of memory.\n  Try a smaller input, or close other programs.");
  } catch (const std::exception& error) {
    sdk::report_error(error.what());
  }
  return EXIT_FAILURE;
}

}  // namespace ocrc::tools
