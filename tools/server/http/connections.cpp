#include "tools/server/http/connections.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "sdk/support/messages.h"

namespace ocrc::tools {
namespace {

constexpr int kStopSignals[] = {SIGTERM, SIGINT};
// For files of the driver, the plan and the PDF writer.
constexpr rlim_t kSpareDescriptors = 128;

std::atomic<bool> stop_has_come = false;
int stop_descriptor = -1;

void take_stop_signal(int /*signal*/) {
  for (const int signal : kStopSignals) std::signal(signal, SIG_DFL);
  stop_has_come = true;
  eventfd_write(stop_descriptor, 1);
}

size_t sockets_allowed() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  if (setrlimit(RLIMIT_NOFILE, &files) != 0) getrlimit(RLIMIT_NOFILE, &files);
  return std::max(files.rlim_cur, 2 * kSpareDescriptors) - kSpareDescriptors;
}

}  // namespace

StopSignal::StopSignal() {
  stop_descriptor = eventfd(0, EFD_CLOEXEC);
  if (stop_descriptor < 0) sdk::fail("signals cannot be watched: {}.", std::strerror(errno));
  for (const int signal : kStopSignals) std::signal(signal, take_stop_signal);
}

bool StopSignal::has_come() const { return stop_has_come; }
int StopSignal::descriptor() const { return stop_descriptor; }

Connections::Connections(size_t most) : most_(std::min(most, sockets_allowed())) {}

void Connections::serve(int listener, const StopSignal& stop, const Handler& handle) {
  fcntl(listener, F_SETFL, O_NONBLOCK);
  pollfd watched[] = {{listener, POLLIN}, {stop.descriptor(), POLLIN}};
  while (!stop.has_come()) {
    poll(watched, std::size(watched), -1);
    accept_waiting_clients(listener, handle);
  }
  close(listener);
  sdk::progress("Stopping, once the running requests are answered");
  std::unique_lock lock(mutex_);
  closed_.wait(lock, [this] { return open_.empty(); });
}

size_t Connections::count() const {
  const std::lock_guard lock(mutex_);
  return open_.size();
}

void Connections::accept_waiting_clients(int listener, const Handler& handle) {
  for (size_t i = 0; i < most_; ++i) {
    const int socket = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
    if (socket < 0) {
      // A shortage of descriptors or memory would otherwise make this spin.
      if (errno != EAGAIN) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      return;
    }
    add(socket, handle);
  }
}

void Connections::add(int socket, const Handler& handle) {
  std::unique_lock lock(mutex_);
  while (open_.size() >= most_) {
    Connection& slowest = *std::ranges::min_element(open_, {}, &Connection::waiting_since);
    if (slowest.waiting_since() != Connection::Clock::time_point::max()) slowest.cut();
    closed_.wait_for(lock, std::chrono::milliseconds(20), [this] { return open_.size() < most_; });
  }
  const auto connection = open_.emplace(open_.end(), socket);
  try {
    std::thread([this, connection, &handle] {
      try {
        handle(*connection);
      } catch (const std::bad_alloc&) {
        sdk::note("a connection was dropped for lack of memory.");
      }
      const std::lock_guard held(mutex_);
      open_.erase(connection);
      closed_.notify_all();
    }).detach();
  } catch (const std::system_error&) {
    sdk::note("a connection was dropped for lack of threads.");
    open_.erase(connection);
  }
}

}  // namespace ocrc::tools
