// HTTP is a module, loaded on demand, so that its libraries do not slow the program's start.
#pragma once

#include <cstdint>
#include <string>

#include "tools/server/service.h"

namespace ocrc::tools {

struct HttpOptions {
  std::string host = "127.0.0.1";
  uint16_t port = 8080;  // 0: any that is free
  std::string api_key;   // empty: none
  std::string model;     // its name, for clients
  ServerLimits limits;
  bool log_requests = false;
};

// Holds its port from the start, so that one in use is reported before a model is loaded.
class HttpServer {
 public:
  virtual ~HttpServer() = default;

  // Until SIGTERM or SIGINT, and then until the running requests are answered.
  virtual void run(Service& service) = 0;
};

}  // namespace ocrc::tools

// The caller owns the server.
extern "C" [[gnu::visibility("default")]] ocrc::tools::HttpServer* ocrc_new_http_server(
    const ocrc::tools::HttpOptions& options);
