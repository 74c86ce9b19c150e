#include "tools/commands/serve.h"

#include <algorithm>

#include "sdk/modules/modules.h"
#include "sdk/reading/reader.h"
#include "sdk/support/text.h"

namespace ocrc::tools {
namespace {

constexpr const char* kKeyVariable = "OCRC_API_KEY";
constexpr size_t kShortestKey = 16;
// A JSON body is held four times over while it is parsed.
constexpr uint64_t kBodiesInMemory = 4;

std::string api_key(const std::filesystem::path& file) {
  const std::optional<std::string> text =
      file.empty() ? sdk::environment_variable(kKeyVariable) : sdk::read_file(file);
  if (!text) return {};
  const std::string key = sdk::first_line(*text);
  // The HTTP library takes a percent sign in a header for an escape.
  const auto is_plain = [](char c) { return c > ' ' && c <= '~' && c != '%'; };
  if (key.size() < kShortestKey || !std::ranges::all_of(key, is_plain)) {
    sdk::fail(
        "{}: an API key needs {} or more ASCII characters, and no space or %.\n"
        "  `openssl rand -hex 32` makes one.",
        file.empty() ? kKeyVariable : file.string(), kShortestKey);
  }
  return key;
}

}  // namespace

void serve_command(const ServeArguments& arguments) {
  HttpOptions options = arguments.http;
  if (options.limits.memory_mib < kBodiesInMemory * options.limits.body_mib) {
    throw sdk::UsageError(std::format("--max-memory must be at least {} for this --max-body",
                                      kBodiesInMemory * options.limits.body_mib));
  }
  options.api_key = api_key(arguments.key_file);
  options.model =
      arguments.plan.empty() ? arguments.model.name : arguments.plan.filename().string();
  const auto new_server = reinterpret_cast<decltype(&ocrc_new_http_server)>(
      sdk::module_function(OCRC_HTTP_MODULE, "ocrc_new_http_server"));
  const std::unique_ptr<HttpServer> server(new_server(options));

  const auto open = [&](std::optional<uint32_t> device) {
    return sdk::open_reader(
        {.plan = arguments.plan, .device = device, .cpu_threads = arguments.cpu_threads},
        arguments.model, options.log_requests);
  };
  Engines engines(open, arguments.devices);
  ReadingService service(engines, options.limits,
                         arguments.threads.value_or(
                             sdk::reading_threads(engines.status().size(), arguments.cpu_threads)));
  server->run(service);
}

}  // namespace ocrc::tools
