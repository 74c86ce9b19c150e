#include "sdk/support/text.h"
#include "tools/command_line/reading_options.h"
#include "tools/commands/serve.h"

namespace ocrc::tools {
namespace {

void give_parameter(CLI::App& parser, Parameter parameter) {
  std::string name = "--" + parameter.name;
  std::ranges::replace(name, '_', '-');
  CLI::Option* option = parser.get_option_no_throw(name);
  if (option == nullptr) {
    refuse(kBadRequest, "there is no parameter `{}` here. See /openapi.yaml.", parameter.name);
  }
  if (option->get_expected_max() > 0) {
    option->add_result(std::move(parameter.value));
    return;
  }
  const std::string value = sdk::lower_case(parameter.value);
  if (value.empty() || value == "true" || value == "1") {
    option->add_result("true");
  } else if (value != "false" && value != "0") {
    refuse(kBadRequest, "{} is either true or false.", parameter.name);
  }
}

// From "--box-threshold" to "box_threshold".
std::string in_terms_of_parameters(std::string message, const CLI::App& parser) {
  for (const CLI::Option* option : parser.get_options()) {
    std::string name = option->get_single_name();
    const std::string flag = "--" + name;
    std::ranges::replace(name, '-', '_');
    message = CLI::detail::find_and_replace(std::move(message), flag, name);
  }
  return message;
}

// A request's parameters are `ocrc read`'s options, so the same parser takes them.
class ParameterParser {
 public:
  explicit ParameterParser(Task task) : task_(task) {
    parser_.set_help_flag();
    add_pdf_resolution(parser_, options_.pdf_dpi);
    if (task == Task::kDrawPage) {
      parser_.add_option("--page", options_.page)->check(CLI::Range(1, INT_MAX));
    } else {
      add_read_choices(parser_, options_.choices);
    }
  }

  RequestOptions parse(const std::vector<Parameter>& parameters) {
    options_ = {};
    parser_.clear();
    if (task_ == Task::kRecognize) give_parameter(parser_, {"recognize_only"});
    for (const Parameter& parameter : parameters) give_parameter(parser_, parameter);
    try {
      parser_.parse(std::vector<std::string>());
      sdk::output_format(options_.choices);  // for its checks
    } catch (const std::runtime_error& error) {
      throw Refusal(kBadRequest, in_terms_of_parameters(error.what(), parser_));
    }
    return options_;
  }

 private:
  const Task task_;
  RequestOptions options_;
  CLI::App parser_;
};

RequestOptions parse_parameters(Task task, const std::vector<Parameter>& parameters) {
  // Making one takes a quarter as long as reading a word.
  thread_local std::map<Task, ParameterParser> parsers;
  return parsers.try_emplace(task, task).first->second.parse(parameters);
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
  arguments.parse_parameters = parse_parameters;
  add_model_or_plan(command, arguments.model, arguments.plan);
  command.add_option("--port", arguments.http.port, "0 takes any that is free")
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--host", arguments.http.host, "Any but a loopback address needs an API key")
      ->type_name("ADDRESS")
      ->capture_default_str();
  command.add_option("--api-key-file", arguments.key_file, "Holds the key [$OCRC_API_KEY]")
      ->type_name("FILE");
  command.add_option("--device", arguments.devices, "Numbers from `devices` [all the best GPUs]")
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
