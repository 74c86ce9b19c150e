#pragma once

#include <filesystem>
#include <vector>

#include "sdk/models/language_choice.h"
#include "tools/server/http/module.h"
#include "tools/server/reading_service.h"

namespace ocrc::tools {

struct ServeArguments {
  sdk::ModelChoice model;  // used when there is no plan
  std::filesystem::path plan;
  std::vector<uint32_t> devices;
  uint32_t cpu_threads = 0;
  std::optional<unsigned> threads;
  std::filesystem::path key_file;
  HttpOptions http;
};
void serve_command(const ServeArguments& arguments);

}  // namespace ocrc::tools
