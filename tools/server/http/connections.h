// Accepts clients and gives each a thread, until a signal says to stop.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "tools/server/http/connection.h"

namespace ocrc::tools {

// SIGTERM and SIGINT. A second one ends the process at once.
class StopSignal {
 public:
  StopSignal();

  bool has_come() const;
  int descriptor() const;  // readable once it has
};

class Connections {
 public:
  using Handler = std::function<void(Connection&)>;

  // Past `most`, a new client takes the place of the one that has kept the server waiting longest.
  explicit Connections(size_t most);

  // Closes `listener` at the signal, and returns once every handler has.
  void serve(int listener, const StopSignal& stop, const Handler& handle);
  size_t count() const;

 private:
  void accept_waiting_clients(int listener, const Handler& handle);
  void add(int socket, const Handler& handle);

  const size_t most_;
  mutable std::mutex mutex_;
  std::condition_variable closed_;
  std::list<Connection> open_;
};

}  // namespace ocrc::tools
