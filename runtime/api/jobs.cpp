#include "runtime/api/jobs.h"

#include <cstring>

#include "runtime/api/engine.h"

namespace ocrc::runtime {
namespace {

using State = ocrc_job::State;

// Points `text` at a copy of itself.
Status keep(const char*& text, Vector<char>& copy) {
  if (text == nullptr) return OCRC_OK;
  copy.clear();
  OCRC_TRY(copy.append(text, std::strlen(text) + 1));
  text = copy.data();
  return OCRC_OK;
}

}  // namespace

Status JobQueue::open(Engine& engine, size_t most_threads) {
  engine_ = &engine;
  return threads_.create(most_threads);
}

void JobQueue::close() {
  {
    Lock lock(mutex_);
    while (unfinished_ != 0) job_is_done_.wait(lock);
    closing_ = true;
  }
  job_is_queued_.notify_all();
  for (size_t i = 0; i < started_; ++i) threads_[i].join();
}

Status JobQueue::submit(ocrc_job& job, const Picture& picture, const ReadSettings& settings) {
  job.picture = picture;
  job.settings = settings;
  OCRC_TRY(keep(job.settings.allow, job.allow));
  OCRC_TRY(keep(job.settings.deny, job.deny));
  job.regions.clear();
  OCRC_TRY(job.regions.append(settings.regions.data(), settings.regions.size()));
  job.settings.regions = job.regions.view();
  {
    const Lock lock(mutex_);
    const auto serve_here = [](void* queue) { static_cast<JobQueue*>(queue)->serve(); };
    if (started_ <= unfinished_ && started_ < threads_.size() &&
        threads_[started_].start(serve_here, this)) {
      ++started_;
    }
    if (started_ == 0) {
      return fail(OCRC_OUT_OF_MEMORY, "the system refuses a thread. Use ocrc_read, or end some.");
    }
    job.state = State::kQueued;
    job.next = nullptr;
    *end_ = &job;
    end_ = &job.next;
    ++unfinished_;
  }
  job_is_queued_.notify_one();
  return OCRC_OK;
}

Status JobQueue::collect(ocrc_job& job) {
  Lock lock(mutex_);
  // Reading it here saves waking one thread and then another.
  if (&job == first_) run(job, lock);
  wait_for(job, lock);
  return job.status == OCRC_OK ? OCRC_OK : fail(job.status, "%s", job.message.text());
}

void JobQueue::cancel(ocrc_job& job) {
  Lock lock(mutex_);
  if (job.state != State::kQueued) return wait_for(job, lock);
  unlink(job);
  --unfinished_;
  job_is_done_.notify_all();
}

void JobQueue::serve() {
  Lock lock(mutex_);
  while (!closing_) {
    if (first_ != nullptr) {
      run(*first_, lock);
    } else {
      job_is_queued_.wait(lock);
    }
  }
}

void JobQueue::unlink(ocrc_job& job) {
  ocrc_job** link = &first_;
  while (*link != &job) link = &(*link)->next;
  *link = job.next;
  if (job.next == nullptr) end_ = link;
}

void JobQueue::run(ocrc_job& job, Lock& lock) {
  unlink(job);
  job.state = State::kRunning;
  lock.unlock();
  job.status = engine_->read(job.picture, job.settings, *job.result);
  if (job.status != OCRC_OK) {
    job.message = {};
    job.message.append("%s", last_error());
  }
  lock.lock();
  job.state = State::kDone;
  --unfinished_;
  job_is_done_.notify_all();
}

void JobQueue::wait_for(const ocrc_job& job, Lock& lock) {
  while (job.state != State::kDone) job_is_done_.wait(lock);
}

}  // namespace ocrc::runtime
