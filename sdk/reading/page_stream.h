// Takes the pages of any number of inputs through the workers, several at once, and gives their
// outcomes in order. `ocrc read`, the server and Python each drive one like this:
//
//   while (!stream.has_ended()) {
//     if (std::optional<Outcome> outcome = stream.next()) use(*outcome);
//     else if (stream.wants_input()) there_is_more() ? stream.add(next_input()) : stream.close();
//   }
#pragma once

#include <chrono>
#include <deque>
#include <exception>

#include "sdk/document/linker.h"
#include "sdk/reading/page_work.h"
#include "sdk/reading/workers.h"

namespace ocrc::sdk {

// A "call" is one page, or the single lines that are read together.
struct StreamOptions {
  size_t calls_at_once = 1;  // with the workers; streams that share those take turns by this many
  size_t calls_ahead = 256;  // with those that are done, but wait for their turn to be given
  size_t lines_in_call = 1;  // more only for single lines that are rendered
  uint64_t pixels_in_call = 0;  // of several lines
  bool all_or_nothing = false;  // any failure is thrown, and at once
  PageRanges pages;             // of each input; one that has none of them is a failure
  // Called once, on the stream's own thread, before the first pixels are read; if none are, never.
  std::function<void()> prepare;
};

// For one thread. Only that thread starts work, so the stream never runs far ahead of it.
class PageStream {
 public:
  using Seconds = std::chrono::duration<double>;

  PageStream(Workers& workers, Recipe recipe, StreamOptions options);
  PageStream(const PageStream&) = delete;
  PageStream& operator=(const PageStream&) = delete;
  // Waits for nothing: pages that are being read run to their end, and no other begins.
  ~PageStream();

  // Whether a page would start at once. Inputs may be added sooner, at the cost of their memory.
  bool wants_input() const;
  void add(Input input);
  void close() { closed_ = true; }  // there will be no more
  bool has_ended() const {
    return closed_ && waiting_.empty() && calls_.empty() && held_.empty() && !fault_;
  }

  // Gives nothing if the stream first wants input, has ended or runs out of time. A page's own
  // fault is an outcome. Any other is thrown in its turn, and the stream is then of no more use.
  std::optional<Outcome> next(Seconds at_most = std::chrono::hours(1));

 private:
  struct Call;
  struct Shared;

  bool has_room() const;
  std::vector<Sheet> take_sheets();
  void start_call();
  std::optional<Outcome> next_as_read(std::chrono::steady_clock::time_point deadline);
  Outcome take_outcome();
  void hold(Outcome outcome);

  Workers& workers_;
  const std::shared_ptr<const Recipe> recipe_;
  StreamOptions options_;
  const std::shared_ptr<Shared> shared_;  // with the workers
  std::deque<Sheet> waiting_;             // the next page of each input
  std::deque<std::shared_ptr<Call>> calls_;
  std::deque<Outcome> held_;  // until the Linker has seen the pages after them
  size_t settled_ = 0;        // of those
  Linker linker_;
  std::exception_ptr fault_;  // to be thrown after them
  size_t inputs_added_ = 0;
  size_t calls_started_ = 0;
  bool closed_ = false;
};

}  // namespace ocrc::sdk
