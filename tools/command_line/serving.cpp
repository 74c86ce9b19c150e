#include <cmath>

#include "tools/command_line/reading_options.h"
#include "tools/commands/serve.h"

namespace ocrc::tools {
namespace {

// Unlike CLI::Range, refuses NaN.
CLI::Validator within(double least, double most) {
  const CLI::Range range(least, most);
  const auto check = [range](const std::string& given) -> std::string {
    return std::isnan(std::strtod(given.c_str(), nullptr)) ? given + " is no number" : range(given);
  };
  return {check, range.get_description()};
}

void add_limits(CLI::App& command, ServerLimits& limits) {
  command.option_defaults()->group("LIMITS")->always_capture_default();
  const auto add = [&](const char* name, auto& value, const char* unit, uint64_t most,
                       const char* text) {
    command.add_option(name, value, text)
        ->type_name(unit)
        ->check(CLI::Range(uint64_t{1}, most).description(""));
  };
  add("--max-body", limits.body_mib, "MIB", 2000, "The size of a request's body");
  add("--max-pixels", limits.pixels, "N", OCRC_MAX_PIXELS, "The pixels of a page");
  add("--max-pages", limits.pages, "N", 1'000'000, "The pages of a request");
  add("--max-queue", limits.queue, "N", 10'000, "Requests that are waiting or being read");
  add("--max-memory", limits.memory_mib, "MIB", 1 << 20, "All bodies and answers together");
  command.add_option("--timeout", limits.seconds, "For each of receiving, reading and answering")
      ->type_name("SECONDS")
      ->check(within(0.001, 86400).description(""));
}

}  // namespace

void add_serve(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("serve", "Read pictures sent over HTTP, or to a web page");
  ServeArguments& arguments = arguments_for(command, serve_command);
  add_model_or_plan(command, arguments.model, arguments.plan);
  command.add_option("--port", arguments.http.port, "0 takes any that is free")
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--host", arguments.http.host, "Any but a loopback address needs an API key")
      ->type_name("ADDRESS")
      ->capture_default_str();
  command.add_option("--api-key-file", arguments.key_file, "Holds the key [$OCRC_API_KEY]")
      ->type_name("FILE");
  add_cpu_threads(command, arguments.cpu_threads);
  const auto set_devices = [&arguments](const std::vector<std::string>& given) {
    std::ranges::transform(given, std::back_inserter(arguments.devices), sdk::parse_device);
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--device", set_devices,
          "Numbers from `devices`, or cpu [all the best GPUs, else the CPU]")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--threads", arguments.threads, "Pages to work on at once [one for each core]")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("-v,--verbose", arguments.http.log_requests,
                   "Log each request's path, status and time");
  add_limits(command, arguments.http.limits);
}

}  // namespace ocrc::tools
