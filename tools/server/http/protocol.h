// cpp-httplib, on connections of our own. Its own have a time limit for each read but none for a
// request, and wait for a pool of threads, which a few slow clients would fill.
#pragma once

#include <httplib.h>

#include <optional>

#include "sdk/support/stopwatch.h"
#include "tools/server/http/connections.h"
#include "tools/server/http/module.h"

namespace ocrc::tools {

// A request and its answer.
struct Exchange {
  Connection& connection;
  sdk::Stopwatch age;
  bool is_last = false;                     // on its connection
  std::optional<sdk::Share> answer_memory;  // held until it has been sent

  // That of the calling thread, for handlers.
  static Exchange& current();
};

class Protocol : public httplib::Server {
 public:
  explicit Protocol(const HttpOptions& options);

  void run();
  size_t connection_count() const { return connections_.count(); }

  // To be called just before an answer is sent.
  void prepare_to_send(httplib::Response& response) const;

 private:
  void converse(Connection& connection);

  const double seconds_;
  std::string url_;
  Connections connections_;
  std::optional<StopSignal> stop_;
};

}  // namespace ocrc::tools
