#include "tools/server/reading_service.h"

#include <algorithm>

#include "tools/server/parameters.h"

namespace ocrc::tools {
namespace {

constexpr double kClientCheckSeconds = 0.1;
constexpr size_t kSlowPdfsAtOnce = 4;

}  // namespace

ReadingService::ReadingService(Engines& engines, const ServerLimits& limits, size_t threads)
    : engines_(engines),
      limits_(limits),
      queue_(limits.queue),
      memory_(limits.memory_mib * kMebibyte),
      pixels_(
          std::make_shared<sdk::Budget>(std::min<uint64_t>(4 * limits.pixels, OCRC_MAX_PIXELS))),
      pdf_workers_(kSlowPdfsAtOnce * (threads + 1)),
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
  double next_check = kClientCheckSeconds;
  const auto patience = [&] {
    const double now = waiting.seconds();
    if (now >= next_check) {
      if (client_has_left()) refuse(kClientLeft, "the client closed the connection.");
      next_check = now + kClientCheckSeconds;
    }
    if (now >= limits_.seconds) {
      refuse(kTimeout,
             "the request was not read within the limit of {} s. Try again later, send fewer "
             "pages, or start the server with a longer --timeout.",
             limits_.seconds);
    }
    return sdk::PageStream::Seconds(std::min(next_check, limits_.seconds) - now);
  };
  const JobMeans means{limits_, workers_, pdf_workers_, engines_, pixels_};
  return std::make_shared<Job>(std::move(order), means)->run(patience);
}

std::vector<std::string> ReadingService::parameters_of(Task task) const {
  return describe_parameters(task);
}

ServiceStatus ReadingService::status() const {
  return {engines_.status(), queue_.used(), memory_.used(), pdf_workers_.seconds_stuck()};
}

void ReadingService::refuse_as_full() const {
  refuse(kBusy, "the queue is full, at its limit of {}. Try again soon.", limits_.queue);
}

}  // namespace ocrc::tools
