#include "tools/server/http/reports.h"

#include <prometheus/text_serializer.h>

#include "sdk/support/json.h"

namespace ocrc::tools {
namespace {

using prometheus::MetricFamily;
using prometheus::MetricType;

constexpr std::pair<const char*, double Timings::*> kStages[] = {
    {"queue", &Timings::queue}, {"decode", &Timings::decode}, {"read", &Timings::read},
    {"det", &Timings::det},     {"boxes", &Timings::boxes},   {"rec", &Timings::rec}};

prometheus::ClientMetric sample(uint64_t value) {
  return {.counter = {static_cast<double>(value)}, .gauge = {static_cast<double>(value)}};
}

template <typename Value>
MetricFamily by_device(MetricFamily family, const ServiceStatus& status,
                       Value DeviceStatus::* member) {
  for (const DeviceStatus& device : status.devices) {
    family.metric.emplace_back(sample(device.*member)).label = {
        {"device", std::to_string(device.index)}, {"name", device.name}};
  }
  return family;
}

}  // namespace

std::string info_json(const HttpOptions& options, const ServiceStatus& status) {
  sdk::Json devices = sdk::Json::array();
  for (const DeviceStatus& device : status.devices) {
    devices.push_back({{"index", device.index},
                       {"name", device.name},
                       {"driver", device.driver},
                       {"variant", device.variant},
                       {"ready", device.ready}});
  }
  const ServerLimits& limits = options.limits;
  return sdk::to_text({{"version", OCRC_VERSION},
                       {"model", options.model},
                       {"devices", devices},
                       {"limits",
                        {{"body_bytes", limits.body_mib * kMebibyte},
                         {"memory_bytes", limits.memory_mib * kMebibyte},
                         {"pixels", limits.pixels},
                         {"pages", limits.pages},
                         {"queue", limits.queue},
                         {"seconds", limits.seconds}}}});
}

std::string error_json(const Refusal& refusal) {
  // On a terminal, the way out has a row of its own.
  constexpr std::string_view kNewRow = "\n  ";
  std::string message = refusal.what();
  if (const size_t at = message.rfind(kNewRow); at != std::string::npos) {
    message.replace(at, kNewRow.size(), " ");
  }
  return sdk::to_text({{"error", {{"code", refusal.reason().code}, {"message", message}}}});
}

std::string server_timing(const Timings& timings, double total_us) {
  std::string header;
  for (const auto& [name, member] : kStages) {
    header += std::format("{};dur={:.3f}, ", name, timings.*member / 1000);
  }
  return header + std::format("total;dur={:.3f}", total_us / 1000);
}

Metrics::Metrics()
    : requests_("ocrc_requests_total", "Requests answered.", {}),
      durations_("ocrc_request_seconds", "From a request's first byte to its answer's.", {}),
      stages_("ocrc_stage_seconds_total", "Time in each stage of requests that succeeded.", {}) {}

void Metrics::count_request(const std::string& route, int status, double seconds) {
  static const prometheus::Histogram::BucketBoundaries kBuckets = {
      0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60};
  requests_.Add({{"route", route}, {"status", std::to_string(status)}}).Increment();
  durations_.Add({{"route", route}}, kBuckets).Observe(seconds);
}

void Metrics::count_work(const Timings& timings) {
  for (const auto& [name, member] : kStages) {
    stages_.Add({{"stage", name}}).Increment(timings.*member / 1e6);
  }
}

std::string Metrics::text(const ServiceStatus& status, size_t connections) const {
  constexpr MetricType kGauge = MetricType::Gauge;
  constexpr MetricType kCounter = MetricType::Counter;
  std::vector<MetricFamily> families = {
      {"ocrc_connections", "Open connections.", kGauge, {sample(connections)}},
      {"ocrc_queued_requests", "Requests waiting or being read.", kGauge, {sample(status.queued)}},
      {"ocrc_held_bytes", "Memory of bodies and answers.", kGauge, {sample(status.memory_bytes)}},
      by_device({"ocrc_device_ready", "1 if it can read.", kGauge}, status, &DeviceStatus::ready),
      by_device({"ocrc_pages_total", "Pages read.", kCounter}, status, &DeviceStatus::pages),
      by_device({"ocrc_device_losses_total", "Times that it was lost.", kCounter}, status,
                &DeviceStatus::losses)};
  for (const auto& counted : {requests_.Collect(), durations_.Collect(), stages_.Collect()}) {
    families.insert(families.end(), counted.begin(), counted.end());
  }
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace ocrc::tools
