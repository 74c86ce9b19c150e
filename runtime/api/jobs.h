// Pages that were submitted, and the threads that read them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "runtime/base/thread.h"
#include "runtime/ocr/reader.h"

// Part of its result, so that its memory is used again with that one's.
struct ocrc_job {
  enum class State : uint8_t { kQueued, kRunning, kDone };

  ocrc_result* result = nullptr;
  ocrc::runtime::Picture picture;
  ocrc::runtime::ReadSettings settings{};  // points into the next three
  ocrc::runtime::Vector<char> allow;
  ocrc::runtime::Vector<char> deny;
  ocrc::runtime::Vector<ocrc_region> regions;

  std::atomic<State> state{State::kDone};  // changed under the queue's lock, but polled without it
  ocrc_job* next = nullptr;                // in the queue
  ocrc_status status = OCRC_OK;
  ocrc::runtime::Message message;
};

namespace ocrc::runtime {

class Engine;

class JobQueue {
 public:
  Status open(Engine& engine, size_t most_threads);
  // Finishes every job and ends the threads. The engine is not used again.
  void close();

  Status submit(ocrc_job& job, const Picture& picture, const ReadSettings& settings);
  Status collect(ocrc_job& job);
  void cancel(ocrc_job& job);

 private:
  using Lock = std::unique_lock<std::mutex>;

  void serve();
  void unlink(ocrc_job& job);
  // Of a queued job. The lock is let go meanwhile.
  void run(ocrc_job& job, Lock& lock);
  void wait_for(const ocrc_job& job, Lock& lock);

  Engine* engine_ = nullptr;
  std::mutex mutex_;
  std::condition_variable job_is_queued_;
  std::condition_variable job_is_done_;
  ocrc_job* first_ = nullptr;
  ocrc_job** end_ = &first_;  // where the next job is linked
  size_t unfinished_ = 0;
  Array<Thread> threads_;
  size_t started_ = 0;
  bool closing_ = false;
};

}  // namespace ocrc::runtime
