#include "sdk/reading/progress.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <string>

namespace ocrc::sdk {
namespace {

constexpr std::chrono::seconds kTerminalDelay{1};
constexpr std::chrono::seconds kLogInterval{5};

double fraction_done(const BatchPosition& at) {
  const double files = static_cast<double>(at.file - 1) + 1.0 * at.page / at.page_count;
  return files / static_cast<double>(at.file_count);
}

std::string describe(const BatchPosition& at, double seconds_left) {
  std::string row = "Read ";
  if (at.file_count > 1) row += std::format("file {} of {}, ", at.file, at.file_count);
  if (at.page_count > 1) row += std::format("page {} of {}, ", at.page, at.page_count);
  if (seconds_left < 100)
    return row + std::format("about {:.0f} s left", std::max(1.0, seconds_left));
  return row + std::format("about {:.0f} min left", seconds_left / 60);
}

}  // namespace

Progress::Progress(std::FILE* stream)
    : stream_(stream), on_terminal_(stream != nullptr && isatty(fileno(stream)) != 0) {}

void Progress::show(const BatchPosition& position, Clock::time_point now) {
  const double fraction = fraction_done(position);
  if (!start_) {
    start_ = now;
    fraction_at_start_ = fraction;
    next_row_ = now + (on_terminal_ ? kTerminalDelay : kLogInterval);
  }
  if (stream_ == nullptr || now < next_row_ || fraction >= 1) return;

  const double seconds = std::chrono::duration<double>(now - *start_).count();
  const std::string row =
      describe(position, seconds * (1 - fraction) / (fraction - fraction_at_start_));
  hide();
  std::fprintf(stream_, on_terminal_ ? "%s" : "%s\n", row.c_str());
  row_shown_ = on_terminal_;
  if (!on_terminal_) next_row_ = now + kLogInterval;
}

void Progress::hide() {
  if (row_shown_) std::fputs("\r\033[K", stream_);
  row_shown_ = false;
}

}  // namespace ocrc::sdk
