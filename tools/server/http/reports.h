// What the server says about itself and about its work.
#pragma once

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/histogram.h>

#include <string>

#include "tools/server/http/module.h"

namespace ocrc::tools {

std::string info_json(const HttpOptions& options, const ServiceStatus& status);
std::string error_json(const Refusal& refusal);

// The value of a Server-Timing header.
std::string server_timing(const Timings& timings, double total_us);

class Metrics {
 public:
  Metrics();

  void count_request(const std::string& route, int status, double seconds);
  void count_work(const Timings& timings);

  // In Prometheus's text format.
  std::string text(const ServiceStatus& status, size_t connections) const;

 private:
  prometheus::Family<prometheus::Counter> requests_;
  prometheus::Family<prometheus::Histogram> durations_;
  prometheus::Family<prometheus::Counter> stages_;
};

}  // namespace ocrc::tools
