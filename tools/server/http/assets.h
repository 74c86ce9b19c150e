// The files that are built into the server: the web page and the OpenAPI description.
#pragma once

#include <span>

namespace ocrc::tools {

struct Asset {
  const char* path;
  const char* media_type;
  const char* content;
};

std::span<const Asset> assets();

// All of the OpenAPI description but the options.
const char* openapi_outline();

}  // namespace ocrc::tools
