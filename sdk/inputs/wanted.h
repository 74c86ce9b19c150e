// Lets slow work on a page end early, when no one waits for it any more.
#pragma once

#include <exception>
#include <functional>
#include <utility>

namespace ocrc::sdk {

// While one of these lives, check() on its thread throws Unwanted if `wanted` says no.
class WhileWanted {
 public:
  struct Unwanted : std::exception {};

  explicit WhileWanted(std::function<bool()> wanted)
      : wanted_(std::move(wanted)), outer_(std::exchange(innermost_, this)) {}
  WhileWanted(const WhileWanted&) = delete;
  WhileWanted& operator=(const WhileWanted&) = delete;
  ~WhileWanted() { innermost_ = outer_; }

  static void check() {
    if (innermost_ != nullptr && !innermost_->wanted_()) throw Unwanted();
  }

 private:
  static inline thread_local const WhileWanted* innermost_ = nullptr;

  const std::function<bool()> wanted_;
  const WhileWanted* const outer_;
};

}  // namespace ocrc::sdk
