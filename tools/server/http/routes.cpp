// The paths that the server answers, which openapi.yaml describes.
#include <algorithm>

#include "sdk/support/messages.h"
#include "tools/server/http/assets.h"
#include "tools/server/http/guard.h"
#include "tools/server/http/protocol.h"
#include "tools/server/http/reports.h"
#include "tools/server/http/request_body.h"

namespace ocrc::tools {
namespace {

using httplib::Request;
using httplib::Response;
using HandlerResponse = httplib::Server::HandlerResponse;

constexpr const char* kJson = "application/json";

constexpr std::pair<const char*, Task> kTasks[] = {
    {"/v1/ocr", Task::kRead}, {"/v1/recognize", Task::kRecognize}, {"/v1/page", Task::kDrawPage}};

const httplib::Headers kSafetyHeaders = {
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

// The library copies a plain body, to send it in one piece with the headers.
void set_body(Response& response, std::string body, const std::string& media_type) {
  constexpr size_t kWorthCopying = 1 << 18;
  const size_t size = body.size();
  if (size <= kWorthCopying) return response.set_content(std::move(body), media_type);
  const auto held = std::make_shared<const std::string>(std::move(body));
  response.set_content_provider(size, media_type,
                                [held](size_t offset, size_t length, httplib::DataSink& sink) {
                                  return sink.write(held->data() + offset, length);
                                });
}

void write_refusal(const Refusal& refusal, Response& response) {
  const int status = refusal.reason().status;
  response.status = status;
  response.set_content(error_json(refusal), kJson);
  if (status == kBadKey.status) response.set_header("WWW-Authenticate", "Bearer");
  if (status == kBusy.status || status == kNoDevice.status) response.set_header("Retry-After", "1");
}

void write_failure(const Request& /*request*/, Response& response, const std::exception_ptr& why) {
  try {
    std::rethrow_exception(why);
  } catch (const Refusal& refusal) {
    write_refusal(refusal, response);
  } catch (const std::bad_alloc&) {
    write_refusal({kOutOfMemory, "the server is out of memory. Try again later."}, response);
  } catch (const std::exception& error) {
    // Another library's message might quote the request.
    const bool ours = dynamic_cast<const sdk::Error*>(&error) != nullptr;
    sdk::report_error(ours ? error.what() : "a request failed; its answer says why.");
    write_refusal({kServerFault, error.what()}, response);
  }
}

// For a request that the library itself refused.
void explain(const Request& /*request*/, Response& response) {
  if (!response.body.empty()) return;
  write_refusal(
      Exchange::current().connection.has_timed_out()
          ? Refusal(kSlowClient, "the request's headers did not arrive in time.")
          : Refusal(kBadRequest, "the request's URL or headers are too long or malformed."),
      response);
}

class Routes : public HttpServer {
 public:
  explicit Routes(const HttpOptions& options) : options_(options), protocol_(options) {
    for (const Asset& asset : assets()) {
      const Access access = asset.path == std::string("/") ? Access::kEntrance : Access::kOpen;
      routes_[asset.path] = {access, [&asset](Response& response) {
                               response.set_content(asset.content, asset.media_type);
                             }};
    }
    routes_["/openapi.yaml"] = {Access::kOpen, std::bind_front(&Routes::get_openapi, this)};
    routes_["/healthz"] = {Access::kOpen, std::bind_front(&Routes::get_health, this)};
    routes_["/v1/info"] = {Access::kKeyed, std::bind_front(&Routes::get_info, this)};
    routes_["/metrics"] = {Access::kKeyed, std::bind_front(&Routes::get_metrics, this)};
    for (const auto& [path, task] : kTasks) {
      routes_[path] = {Access::kKeyed};
      protocol_.Post(path, httplib::Server::HandlerWithContentReader(
                               std::bind_front(&Routes::post, this, task)));
    }
    protocol_.set_default_headers(kSafetyHeaders);
    protocol_.set_pre_routing_handler(std::bind_front(&Routes::screen, this));
    protocol_.set_exception_handler(write_failure);
    protocol_.set_error_handler(explain);
    protocol_.set_post_routing_handler(std::bind_front(&Routes::before_sending, this));
  }

  void run(Service& service) override {
    service_ = &service;
    protocol_.run();
  }

 private:
  struct Route {
    Access access;
    std::function<void(Response&)> get;  // empty for a route that takes POST
  };

  // Answers all but a good POST, since the library would first read any body into memory.
  HandlerResponse screen(const Request& request, Response& response) {
    try {
      const auto found = routes_.find(request.path);
      check_access(
          {request.get_header_value("Host"), request.get_header_value("Origin"),
           request.get_header_value("Sec-Fetch-Site"), request.get_header_value("Authorization")},
          found == routes_.end() ? Access::kOpen : found->second.access, options_.api_key);
      if (found == routes_.end()) refuse(kNotFound, "there is no such path. See /openapi.yaml.");
      const auto& get = found->second.get;
      if (!get && request.method == "POST") return HandlerResponse::Unhandled;
      if (!get || (request.method != "GET" && request.method != "HEAD")) {
        response.set_header("Allow", get ? "GET, HEAD" : "POST");
        refuse(kWrongMethod, "{} takes {}.", request.path, get ? "GET" : "POST");
      }
      get(response);
    } catch (...) {
      write_failure(request, response, std::current_exception());
    }
    return HandlerResponse::Handled;
  }

  void get_openapi(Response& response) const {
    constexpr std::string_view kMark = "        # The server adds the options here.\n";
    std::string text = openapi_outline();
    for (const auto& [path, task] : kTasks) {
      std::string rows;
      for (const std::string& row : service_->parameters_of(task))
        rows += "        - " + row + "\n";
      text.replace(text.find(kMark, text.find(path + std::string(":\n"))), kMark.size(), rows);
    }
    response.set_content(text, "application/yaml; charset=utf-8");
  }

  void get_health(Response& response) const {
    constexpr double kStuckSeconds = 5;
    const ServiceStatus status = service_->status();
    if (std::ranges::none_of(status.devices, &DeviceStatus::ready)) {
      refuse(kNoDevice, "no device can read just now.");
    }
    if (status.pdf_seconds_stuck > kStuckSeconds) {
      refuse(kStuck, "every thread for PDFs is on a slow page, so that no other PDF can start.");
    }
    response.set_content("{\"status\":\"ok\"}\n", kJson);
  }

  void get_info(Response& response) const {
    response.set_content(info_json(options_, service_->status()), kJson);
  }

  void get_metrics(Response& response) const {
    response.set_content(metrics_.text(service_->status(), protocol_.connection_count()),
                         "text/plain; version=0.0.4; charset=utf-8");
  }

  void post(Task task, const Request& request, Response& response,
            const httplib::ContentReader& read) {
    Exchange& exchange = Exchange::current();
    Connection& connection = exchange.connection;
    Order order = service_->new_order(task);
    receive_order(request, read, connection, options_.limits, order);
    connection.keep_client_waiting();
    Answer answer =
        service_->answer(std::move(order), [&] { return connection.client_has_left(); });
    metrics_.count_work(answer.timings);
    exchange.answer_memory.emplace(std::move(answer.memory));
    response.set_header("Server-Timing",
                        server_timing(answer.timings, exchange.age.microseconds()));
    response.set_header("Ocrc-Unread-Lines", std::to_string(answer.unread_lines));
    set_body(response, std::move(answer.body), answer.media_type);
  }

  // Nothing that a client chose is logged or made a label.
  void before_sending(const Request& request, Response& response) {
    protocol_.prepare_to_send(response);
    const std::string route = routes_.contains(request.path) ? request.path : "other";
    const double seconds = Exchange::current().age.seconds();
    metrics_.count_request(route, response.status, seconds);
    if (options_.log_requests)
      sdk::progress("{} {} {:.1f} ms", route, response.status, 1000 * seconds);
  }

  const HttpOptions options_;
  Protocol protocol_;
  std::map<std::string, Route> routes_;
  Metrics metrics_;
  Service* service_ = nullptr;
};

}  // namespace
}  // namespace ocrc::tools

ocrc::tools::HttpServer* ocrc_new_http_server(const ocrc::tools::HttpOptions& options) {
  using namespace ocrc::tools;
  if (options.api_key.empty() && !is_loopback(options.host)) {
    ocrc::sdk::fail(
        "{} is not a loopback address, so other machines could use the server.\n"
        "  Set OCRC_API_KEY or give --api-key-file; `openssl rand -hex 32` makes a key.",
        options.host);
  }
  return new Routes(options);
}
