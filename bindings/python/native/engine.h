// An engine that Python threads share.
#pragma once

#include <memory>

#include "sdk/engine/session.h"

namespace ocrc::python {

// Comes before any use of the GPU, and fails in a process that was forked since the first: a
// driver's threads do not survive that, and it would hang.
void claim_driver();

class Engine {
 public:
  explicit Engine(const sdk::SessionOptions& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // These need the GIL. A call holds the session, so that closing waits for no one and harms no
  // one.
  std::shared_ptr<const sdk::Session> session() const;
  bool is_open() const { return session_ != nullptr; }
  void close() { session_.reset(); }

 private:
  std::shared_ptr<const sdk::Session> session_;
};

}  // namespace ocrc::python
