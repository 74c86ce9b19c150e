#include "tools/server/reading_service.h"

#include <algorithm>

namespace ocrc::tools {
namespace {

constexpr double kClientCheckSeconds = 0.1;
constexpr size_t kPdfThreads = 4;

}  // namespace

ReadingService::ReadingService(Engines& engines, const ServerLimits& limits, OptionParser parse,
                               size_t threads)
    : engines_(engines),
      limits_(limits),
      parse_(parse),
      queue_(limits.queue),
      memory_(limits.memory_mib * kMebibyte),
      pixels_(std::min<uint64_t>(4 * limits.pixels, OCRC_MAX_PIXELS)),
      pdf_workers_(std::min(threads, kPdfThreads)),
      workers_(threads) {}

Order ReadingService::new_order(Task task) {
  engines_.refuse_if_all_are_down();
  if (queue_.used() == queue_.capacity()) refuse_as_full();
  return {task, sdk::Share(memory_)};
}

Answer ReadingService::answer(Order order, const std::function<bool()>& client_has_left) {
  sdk::Share place(queue_);
  if (!place.try_grow(1)) refuse_as_full();
  const sdk::Stopwatch waiting;
  const auto job = std::make_shared<Job>(
      std::move(order), JobMeans{limits_, parse_, workers_, pdf_workers_, engines_, pixels_});
  job->start();
  for (double left = 0; (left = limits_.seconds - waiting.seconds()) > 0;) {
    const std::chrono::duration<double> a_while(std::min(left, kClientCheckSeconds));
    if (auto answer = job->wait(a_while)) return std::move(*answer);
    if (client_has_left()) {
      job->end();
      refuse(kClientLeft, "the client closed the connection.");
    }
  }
  job->end();
  refuse(kTimeout,
         "the request was not read within the limit of {} s. Try again later, send fewer pages, or "
         "start the server with a longer --timeout.",
         limits_.seconds);
}

ServiceStatus ReadingService::status() const {
  return {engines_.status(), queue_.used(), memory_.used()};
}

void ReadingService::refuse_as_full() const {
  refuse(kBusy, "the queue is full, at its limit of {}. Try again soon.", limits_.queue);
}

}  // namespace ocrc::tools
