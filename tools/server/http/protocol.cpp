#include "tools/server/http/protocol.h"

#include <cerrno>
#include <cstring>

#include "sdk/support/messages.h"

namespace ocrc::tools {
namespace {

// Longer than a load balancer's usual 60 s, so that it never reuses a connection as that closes.
constexpr int kIdleSeconds = 75;
constexpr double kHeadSeconds = 10;
constexpr size_t kHeadBytes = 1 << 16;
// Beside those in the queue, which are never cut to make room.
constexpr size_t kOtherConnections = 256;

thread_local Exchange* current_exchange = nullptr;

class ConnectionStream : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  bool is_readable() const override { return connection_.has_bytes_at_hand(); }
  bool wait_readable() const override { return connection_.await_bytes(); }
  bool wait_writable() const override { return !connection_.has_timed_out(); }
  ssize_t read(char* bytes, size_t size) override { return connection_.read(bytes, size); }
  ssize_t write(const char* bytes, size_t size) override { return connection_.write(bytes, size); }
  socket_t socket() const override { return connection_.socket(); }
  // The library needs these only as a client.
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  time_t duration() const override { return 0; }

 private:
  Connection& connection_;
};

}  // namespace

Exchange& Exchange::current() { return *current_exchange; }

Protocol::Protocol(const HttpOptions& options)
    : seconds_(options.limits.seconds), connections_(options.limits.queue + kOtherConnections) {
  set_tcp_nodelay(true);
  set_payload_max_length(SIZE_MAX);  // the handlers have a limit of their own
  // The library's SO_REUSEPORT would let a second server take half of the first one's requests.
  set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });

  const std::string host = options.host == "localhost" ? "127.0.0.1" : options.host;
  const std::string shown = host.find(':') == std::string::npos ? host : '[' + host + ']';
  errno = 0;
  int port = options.port;
  if (port == 0) {
    port = bind_to_any_port(host, AI_NUMERICHOST);
  } else if (!bind_to_port(host, port, AI_NUMERICHOST)) {
    port = -1;
  }
  if (port < 0) {
    sdk::fail("{}:{} cannot be listened on: {}.\n  Give another --port or --host.", shown,
              options.port, errno != 0 ? std::strerror(errno) : "that is not an IP address");
  }
  url_ = std::format("http://{}:{}", shown, port);
}

void Protocol::run() {
  stop_.emplace();
  sdk::progress("Listening on {}", url_);
  connections_.serve(svr_sock_, *stop_, [this](Connection& connection) { converse(connection); });
}

void Protocol::converse(Connection& connection) {
  ConnectionStream stream(connection);
  for (bool is_last = false; !is_last;) {
    connection.give_client(kIdleSeconds);
    if (!connection.await_bytes(stop_->descriptor())) return;
    connection.give_client(std::min(kHeadSeconds, seconds_));
    connection.allow(kHeadBytes);
    const auto after_head = [&](httplib::Request& request) {
      request.ranges.clear();  // an answer is always whole
      request.headers.erase("Upgrade");
      connection.give_client(seconds_);
      connection.allow(0);
    };
    Exchange exchange{connection};
    current_exchange = &exchange;
    if (!process_request(stream, {}, 0, {}, 0, false, exchange.is_last, after_head)) return;
    is_last = exchange.is_last;
  }
  connection.discard_the_rest();
}

void Protocol::prepare_to_send(httplib::Response& response) const {
  Exchange& exchange = Exchange::current();
  exchange.connection.give_client(seconds_);
  exchange.connection.allow(0);
  // The library adds the header to every error, but leaves the closing to us.
  exchange.is_last = exchange.is_last || response.has_header("Connection") || stop_->has_come();
  response.headers.erase("Connection");
  response.headers.erase("Keep-Alive");
  response.set_header("Connection", exchange.is_last ? "close" : "keep-alive");
}

}  // namespace ocrc::tools
