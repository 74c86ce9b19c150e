// Shows how far a long batch has come. A short one shows nothing.
#pragma once

#include <chrono>
#include <cstdio>
#include <optional>

namespace ocrc::sdk {

// The page that was last finished. Files and pages count from 1.
struct BatchPosition {
  size_t file;
  size_t file_count;
  int page;
  int page_count;  // of that file
};

// On a terminal, one row that is rewritten; anywhere else, a new row now and then.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Progress(std::FILE* stream);  // null for silence
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { hide(); }

  // Time counts from the first call, so that start-up is no part of the estimate.
  void show(const BatchPosition& position, Clock::time_point now = Clock::now());
  // Call it before anything else is written, which may go to the same terminal.
  void hide();

 private:
  std::FILE* stream_;
  bool on_terminal_;
  bool row_shown_ = false;
  std::optional<Clock::time_point> start_;
  double fraction_at_start_ = 0;
  Clock::time_point next_row_;
};

}  // namespace ocrc::sdk
