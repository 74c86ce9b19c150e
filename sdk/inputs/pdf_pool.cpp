#include "sdk/inputs/pdf_pool.h"

#include <pthread.h>
#include <sched.h>

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

namespace ocrc::sdk {
namespace {

// If no worker comes back in this time, they are on slow pages, which must not hold up others.
constexpr std::chrono::milliseconds kPatience(200);

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

using Processes = std::list<PdfProcess>;

struct Pool {
  const size_t usual_size = usable_cores();
  std::mutex mutex;
  std::condition_variable returned;
  uint64_t returns = 0;
  size_t starting = 0;
  Processes idle;  // the longest idle first
  Processes busy;

  size_t size() const { return idle.size() + busy.size() + starting; }
};

// Never destroyed, since threads may outlive main. A worker ends when its socket closes.
Pool* the_pool = nullptr;

void leave_workers_to_parent() {
  for (Processes* processes : {&the_pool->idle, &the_pool->busy}) {
    for (PdfProcess& process : *processes) process.disown();
  }
  the_pool = new Pool;
}

Pool& pool() {
  static std::once_flag once;
  std::call_once(once, [] {
    the_pool = new Pool;
    pthread_atfork([] { the_pool->mutex.lock(); }, [] { the_pool->mutex.unlock(); },
                   leave_workers_to_parent);
  });
  return *the_pool;
}

// Null if a new one should be started, which is then counted.
PdfProcess* take_idle(Pool& shared, uint64_t document) {
  std::unique_lock lock(shared.mutex);
  while (shared.idle.empty()) {
    const uint64_t before = shared.returns;
    if (shared.size() < shared.usual_size ||
        !shared.returned.wait_for(lock, kPatience, [&] { return shared.returns != before; })) {
      ++shared.starting;
      return nullptr;
    }
  }
  auto found = std::ranges::find(shared.idle, document, &PdfProcess::document);
  if (found == shared.idle.end()) found = std::ranges::find(shared.idle, 0U, &PdfProcess::document);
  if (found == shared.idle.end()) found = shared.idle.begin();
  shared.busy.splice(shared.busy.end(), shared.idle, found);
  return &*found;
}

PdfProcess* start_new(Pool& shared) {
  Processes started;
  std::exception_ptr failure;
  try {
    started.emplace_back();
  } catch (...) {
    failure = std::current_exception();
  }
  const std::lock_guard lock(shared.mutex);
  --shared.starting;
  if (failure) std::rethrow_exception(failure);
  shared.busy.splice(shared.busy.end(), started);
  return &shared.busy.back();
}

void give_back(Pool& shared, PdfProcess* process, bool is_fit) {
  Processes ending;  // after the lock has gone, since that takes a while
  const std::lock_guard lock(shared.mutex);
  const auto found = std::ranges::find(shared.busy, process, [](auto& one) { return &one; });
  if (found == shared.busy.end()) return;  // it was taken before a fork
  Processes& to = is_fit && shared.idle.size() < shared.usual_size ? shared.idle : ending;
  to.splice(to.end(), shared.busy, found);
  ++shared.returns;
  shared.returned.notify_one();
}

}  // namespace

PdfLease::PdfLease(uint64_t document) {
  while ((process_ = take_idle(pool(), document)) != nullptr && !process_->is_alive()) {
    give_back(pool(), process_, false);
  }
  if (process_ == nullptr) process_ = start_new(pool());
  process_->begin_task();
}

PdfLease::~PdfLease() { give_back(pool(), process_, process_->is_fit()); }

void close_in_workers(uint64_t document) {
  Pool& shared = pool();
  const std::lock_guard lock(shared.mutex);
  for (PdfProcess& process : shared.idle) {
    if (process.document != document) continue;
    process.tell({PdfStep::kClose});
    process.document = 0;
  }
}

}  // namespace ocrc::sdk
