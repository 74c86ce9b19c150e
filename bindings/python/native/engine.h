// An engine that Python threads share.
#pragma once

#include <memory>

#include "sdk/engine/session.h"
#include "sdk/models/language_choice.h"

namespace ocrc::python {

// Comes before any use of the GPU, and fails in a process that was forked since the first: a
// driver's threads do not survive that, and it would hang.
void claim_driver();

class Engine {
 public:
  // `model` is used when there is no plan.
  Engine(sdk::ModelChoice model, std::filesystem::path plan, std::optional<uint32_t> device,
         uint32_t cpu_threads);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // These need the GIL. A call holds the session, so that closing waits for no one and harms no
  // one.
  std::shared_ptr<const sdk::Session> session() const;
  bool is_open() const { return session_ != nullptr; }
  void close() { session_.reset(); }

  // Text that changes with the model.
  std::string fingerprint() const;

 private:
  const sdk::ModelChoice model_;
  const std::filesystem::path plan_;
  const std::filesystem::file_time_type plan_time_;
  std::shared_ptr<const sdk::Session> session_;
};

}  // namespace ocrc::python
