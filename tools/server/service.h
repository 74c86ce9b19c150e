// What the server's two halves know of each other. The program reads pictures, and the module in
// http/ speaks HTTP.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sdk/support/budget.h"
#include "tools/server/refusal.h"

namespace ocrc::tools {

inline constexpr uint64_t kMebibyte = 1 << 20;
inline constexpr size_t kMostParameters = 256;

struct ServerLimits {
  uint64_t body_mib = 64;
  uint64_t memory_mib = 512;  // for the bodies and answers of all requests together
  uint64_t pixels = 64'000'000;
  uint32_t pages = 1000;
  uint32_t queue = 256;  // requests that are waiting or being read
  double seconds = 60;   // for each of receiving, reading and sending

  size_t values() const { return pages + kMostParameters; }  // in a form or a JSON body
};

enum class Task : uint8_t { kRead, kRecognize, kDrawPage };

struct Upload {
  std::string name;
  std::string content;
};

struct Parameter {
  std::string name;
  std::string value;
};

struct Order {
  Task task;
  sdk::Share memory;
  std::vector<Upload> uploads;
  std::vector<Parameter> parameters;
  // Adds more of both, from a body that is worth leaving to a worker. May be empty.
  std::function<void(Order&)> parse_body;
};

// In microseconds. All but `queue` are sums over the pages; `read` includes those after it.
struct Timings {
  double queue = 0, decode = 0, read = 0, det = 0, boxes = 0, rec = 0;
};

struct Answer {
  sdk::Share memory;
  std::string media_type;
  std::string body;
  Timings timings;
  size_t unread_lines = 0;
};

struct DeviceStatus {
  uint32_t index;
  std::string name;
  std::string driver;
  std::string variant;
  bool ready = false;
  uint64_t pages = 0;
  uint64_t losses = 0;
};

struct ServiceStatus {
  std::vector<DeviceStatus> devices;
  uint64_t queued;
  uint64_t memory_bytes;
  double pdf_seconds_stuck;  // for which PDFs have waited, with none of them starting
};

// Any thread may call it. It fails by throwing a Refusal.
class Service {
 public:
  virtual ~Service() = default;

  // Refuses what answer() would refuse just now, so that no body is received in vain.
  virtual Order new_order(Task task) = 0;
  virtual Answer answer(Order order, const std::function<bool()>& client_has_left) = 0;
  virtual ServiceStatus status() const = 0;
  // OpenAPI's object for each of the task's options, as a row of JSON.
  virtual std::vector<std::string> parameters_of(Task task) const = 0;
};

[[noreturn]] inline void refuse_for_no_picture() {
  refuse(kBadRequest,
         R"(the request has no picture. Send one as the body, as a file of a form, or as )"
         R"({{"image": "BASE64"}}.)");
}

inline void hold_bytes(sdk::Share& memory, uint64_t bytes) {
  if (memory.could_grow(bytes)) {
    if (memory.grow_or_give_up(bytes)) return;
    refuse(kBusy, "the server holds too much data. Try again soon.");
  }
  refuse(kTooLarge,
         "the request and its answer need more than the limit of {} MiB. Send fewer pages, or "
         "start the server with a larger --max-memory.",
         memory.budget().capacity() / kMebibyte);
}

}  // namespace ocrc::tools
