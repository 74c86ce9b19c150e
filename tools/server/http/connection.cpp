#include "tools/server/http/connection.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace ocrc::tools {

Connection::~Connection() { close(socket_); }

void Connection::give_client(double seconds) {
  const Clock::time_point now = Clock::now();
  waiting_since_ = now;
  deadline_ = now + duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

bool Connection::await_bytes(int interruption) {
  return has_bytes_at_hand() || await(POLLIN, deadline_, interruption);
}

ssize_t Connection::read(char* bytes, size_t size) {
  size = std::min(size, allowance_);
  if (size == 0) return -1;
  ssize_t taken = 0;
  if (unread_.empty() && size >= buffer_.size()) {
    taken = receive(bytes, size);
  } else {
    if (unread_.empty()) {
      const ssize_t received = receive(buffer_.data(), buffer_.size());
      if (received <= 0) return received;
      unread_ = {buffer_.data(), static_cast<size_t>(received)};
    }
    taken = static_cast<ssize_t>(unread_.copy(bytes, size));
    unread_.remove_prefix(taken);
  }
  if (taken > 0) allowance_ -= taken;
  return taken;
}

ssize_t Connection::receive(char* bytes, size_t size) {
  while (!has_timed_out()) {
    const ssize_t received = recv(socket_, bytes, size, MSG_DONTWAIT);
    if (received >= 0 || errno != EAGAIN) return received;
    if (!await(POLLIN, deadline_)) break;
  }
  return -1;
}

ssize_t Connection::write(const char* bytes, size_t size) {
  for (;;) {
    const ssize_t sent = send(socket_, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0 || errno != EAGAIN || !await(POLLOUT, deadline_)) return sent;
  }
}

bool Connection::client_has_left() const {
  char next = 0;
  const ssize_t received = recv(socket_, &next, 1, MSG_DONTWAIT | MSG_PEEK);
  return received == 0 || (received < 0 && errno != EAGAIN);
}

void Connection::discard_the_rest() {
  constexpr std::chrono::seconds kSilence(5);
  constexpr size_t kAtOnce = 1 << 20;
  shutdown(socket_, SHUT_WR);
  while (await(POLLIN, std::min(deadline_, Clock::now() + kSilence)) &&
         recv(socket_, nullptr, kAtOnce, MSG_DONTWAIT | MSG_TRUNC) > 0) {
  }
}

void Connection::cut() {
  keep_client_waiting();  // so that it is not chosen again
  shutdown(socket_, SHUT_RDWR);
}

bool Connection::await(short event, Clock::time_point deadline, int interruption) const {
  pollfd watched[] = {{socket_, event}, {interruption, POLLIN}};
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return false;
    if (poll(watched, std::size(watched), static_cast<int>(left)) >= 0 || errno != EINTR) {
      return watched[0].revents != 0;
    }
  }
}

}  // namespace ocrc::tools
