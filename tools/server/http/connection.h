// A client's socket, on which every wait has a deadline and every read an allowance.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <string_view>

namespace ocrc::tools {

class Connection {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Connection(int socket) : socket_(socket) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  int socket() const { return socket_; }

  // From now on it waits for the client, for this long in all.
  void give_client(double seconds);
  // From now on the client waits for the server.
  void keep_client_waiting() { waiting_since_ = Clock::time_point::max(); }
  bool has_timed_out() const { return Clock::now() >= deadline_; }

  // Reads fail once they have taken this many more bytes.
  void allow(size_t bytes) { allowance_ = bytes; }

  // False at the deadline, or if the descriptor `interruption` becomes readable first.
  bool await_bytes(int interruption = -1);
  bool has_bytes_at_hand() const { return !unread_.empty(); }
  ssize_t read(char* bytes, size_t size);
  ssize_t write(const char* bytes, size_t size);
  bool client_has_left() const;

  // Closing on unread bytes would reset the connection, and the client would lose the answer.
  void discard_the_rest();

  // For other threads.
  Clock::time_point waiting_since() const { return waiting_since_; }
  void cut();

 private:
  bool await(short event, Clock::time_point deadline, int interruption = -1) const;
  ssize_t receive(char* bytes, size_t size);

  const int socket_;
  std::atomic<Clock::time_point> waiting_since_ = Clock::now();
  Clock::time_point deadline_;
  size_t allowance_ = 0;
  std::array<char, 4096> buffer_;
  std::string_view unread_;  // in the buffer
};

}  // namespace ocrc::tools
