#include "tools/server/http/request_body.h"

#include <algorithm>

#include "tools/server/http/json_body.h"
#include "tools/support/text.h"

namespace ocrc::tools {
namespace {

// The library holds boundaries and headers until they end, so only this much may come between one
// piece of content and the next.
constexpr size_t kMostFraming = 4 * CPPHTTPLIB_RECV_BUFSIZ;
constexpr size_t kMostParameters = 256;
constexpr size_t kLongestName = 1024;
constexpr size_t kLongestValue = 1 << 18;

class BodyReceiver {
 public:
  BodyReceiver(Connection& connection, const ServerLimits& limits, Order& order)
      : connection_(connection), limits_(limits), order_(order) {
    connection_.allow(kMostFraming);
  }

  size_t most_values() const { return limits_.pages + kMostParameters; }

  void check_size(uint64_t bytes) const {
    if (bytes <= limits_.body_mib * kMebibyte) return;
    refuse(kTooLarge,
           "the body is past the limit of {} MiB. Send less, or start the server with a larger "
           "--max-body.",
           limits_.body_mib);
  }

  std::string receive_whole(const httplib::ContentReader& read, size_t stated_size) {
    std::string content;
    content.reserve(stated_size);
    check(read(appender(&content)), "the body is cut short or badly encoded.");
    return content;
  }

  void receive_form(const httplib::ContentReader& read) {
    const auto begin_part = [this](const httplib::FormData& part) {
      count(part.name.size() + part.filename.size());
      if (++parts_ > most_values()) {
        refuse(kTooLarge, "the form has more than {} parts. Send fewer at once.", most_values());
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

[[noreturn]] void refuse_for_no_picture() {
  refuse(kBadRequest,
         R"(the request has no picture. Send one as the body, as a file of a form, or as )"
         R"({{"image": "BASE64"}}.)");
}

void check_parameters(const std::vector<Parameter>& parameters) {
  if (parameters.size() > kMostParameters) {
    refuse(kBadRequest, "the request has more than {} parameters.", kMostParameters);
  }
  for (const auto& [name, value] : parameters) {
    if (name.size() > kLongestName || value.size() > kLongestValue) {
      refuse(kBadRequest, "the parameter `{:.40}` is too long. Is it a file without a name?", name);
    }
  }
}

// The parameter `name` is for pictures that came without one.
void name_uploads(Order& order) {
  std::string given = "picture";
  std::erase_if(order.parameters, [&](const Parameter& parameter) {
    if (parameter.name == "name") given = parameter.value;
    return parameter.name == "name";
  });
  for (size_t number = 1; Upload& upload : order.uploads) {
    if (upload.name.empty()) {
      upload.name = order.uploads.size() == 1 ? given : std::format("{} {}", given, number);
    }
    if (upload.name.size() > kLongestName) {
      refuse(kBadRequest, "a file's name is longer than {} bytes.", kLongestName);
    }
    ++number;
  }
}

}  // namespace

void receive_order(const httplib::Request& request, const httplib::ContentReader& read,
                   Connection& connection, const ServerLimits& limits, Order& order) {
  if (request.has_header("Content-Encoding")) {
    refuse(kBadRequest, "a compressed body is not taken. Send it without Content-Encoding.");
  }
  const size_t stated_size = request.get_header_value_u64("Content-Length");
  if (stated_size == 0 && lower_case(request.get_header_value("Transfer-Encoding")) != "chunked") {
    refuse_for_no_picture();
  }
  BodyReceiver body(connection, limits, order);
  body.check_size(stated_size);
  for (const auto& [name, value] : request.params) order.parameters.push_back({name, value});
  if (request.is_multipart_form_data()) {
    body.receive_form(read);
  } else if (lower_case(request.get_header_value("Content-Type")).starts_with("application/json")) {
    add_json_body(body.receive_whole(read, stated_size), body.most_values(), order);
  } else {
    order.uploads.push_back({.content = body.receive_whole(read, stated_size)});
  }
  if (order.uploads.empty()) refuse_for_no_picture();
  if (order.task == Task::kDrawPage && order.uploads.size() > 1) {
    refuse(kBadRequest, "only one file can be drawn at a time.");
  }
  check_parameters(order.parameters);
  name_uploads(order);
}

}  // namespace ocrc::tools
