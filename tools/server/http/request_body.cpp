#include "tools/server/http/request_body.h"

#include <algorithm>

#include "sdk/support/text.h"
#include "tools/server/http/json_body.h"

namespace ocrc::tools {
namespace {

// The library holds boundaries and headers until they end, so only this much may come between one
// piece of content and the next.
constexpr size_t kMostFraming = 4 * CPPHTTPLIB_RECV_BUFSIZ;
// From a heap, a body would stay with this thread's arena when it is freed, and there are many of
// those. So a large one asks for more than malloc ever takes from a heap; untouched pages are free.
constexpr size_t kLargeBody = 1 << 20;
constexpr size_t kOwnMapping = 33 << 20;

void make_room(std::string& content, size_t size) {
  if (size > content.capacity())
    content.reserve(size > kLargeBody ? std::max(size, kOwnMapping) : size);
}

class BodyReceiver {
 public:
  BodyReceiver(Connection& connection, const ServerLimits& limits, Order& order)
      : connection_(connection), limits_(limits), order_(order) {
    connection_.allow(kMostFraming);
  }

  void check_size(uint64_t bytes) const {
    if (bytes <= limits_.body_mib * kMebibyte) return;
    refuse(kTooLarge,
           "the body is past the limit of {} MiB. Send less, or start the server with a larger "
           "--max-body.",
           limits_.body_mib);
  }

  std::string receive_whole(const httplib::ContentReader& read, size_t stated_size) {
    std::string content;
    make_room(content, stated_size);
    check(read(appender(&content)), "the body is cut short or badly encoded.");
    return content;
  }

  void receive_form(const httplib::ContentReader& read) {
    const auto begin_part = [this](const httplib::FormData& part) {
      count(part.name.size() + part.filename.size());
      if (++parts_ > limits_.values()) {
        refuse(kTooLarge, "the form has more than {} parts. Send fewer at once.", limits_.values());
      }
      const bool is_file = !part.filename.empty() || part.name == "file" || part.name == "image";
      target_ = is_file ? &order_.uploads.emplace_back(part.filename).content
                        : &order_.parameters.emplace_back(part.name).value;
      return true;
    };
    check(read(begin_part, appender(nullptr)),
          "the form is cut short, or its boundary is not the one in Content-Type.");
  }

 private:
  httplib::ContentReceiver appender(std::string* target) {
    target_ = target;
    return [this](const char* bytes, size_t size) {
      count(size);
      make_room(*target_, target_->size() + size);
      target_->append(bytes, size);
      return true;
    };
  }

  void count(size_t bytes) {
    check_size(received_ += bytes);
    hold_bytes(order_.memory, bytes);
    connection_.allow(kMostFraming);
  }

  void check(bool complete, const char* otherwise) const {
    if (complete) return;
    if (!connection_.has_timed_out()) throw Refusal(kBadRequest, otherwise);
    refuse(kSlowClient, "the body did not arrive within the limit of {} s.", limits_.seconds);
  }

  Connection& connection_;
  const ServerLimits& limits_;
  Order& order_;
  std::string* target_ = nullptr;
  uint64_t received_ = 0;
  size_t parts_ = 0;
};

}  // namespace

void receive_order(const httplib::Request& request, const httplib::ContentReader& read,
                   Connection& connection, const ServerLimits& limits, Order& order) {
  if (request.has_header("Content-Encoding")) {
    refuse(kBadRequest, "a compressed body is not taken. Send it without Content-Encoding.");
  }
  const size_t stated_size = request.get_header_value_u64("Content-Length");
  if (stated_size == 0 &&
      sdk::lower_case(request.get_header_value("Transfer-Encoding")) != "chunked") {
    refuse_for_no_picture();
  }
  BodyReceiver body(connection, limits, order);
  body.check_size(stated_size);
  for (const auto& [name, value] : request.params) order.parameters.push_back({name, value});
  if (request.is_multipart_form_data()) {
    body.receive_form(read);
  } else if (sdk::lower_case(request.get_header_value("Content-Type"))
                 .starts_with("application/json")) {
    order.parse_body = [text = body.receive_whole(read, stated_size), most = limits.values()](
                           Order& parsed) mutable { add_json_body(std::move(text), most, parsed); };
  } else {
    order.uploads.push_back({.content = body.receive_whole(read, stated_size)});
  }
}

}  // namespace ocrc::tools
