// Failures travel as a status; the words that go with one stay with the failing thread.
#pragma once

#include <cstddef>

#include "ocrc.h"

#if defined(__GNUC__)
#define OCRC_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define OCRC_PRINTF(format_at)
#endif

#define OCRC_TRY(expression)                \
  do {                                      \
    const ocrc_status tried = (expression); \
    if (tried != OCRC_OK) return tried;     \
  } while (false)

namespace ocrc::runtime {

using Status = ocrc_status;

// Text built in place, cut short if need be, so that reporting a failure cannot fail.
class Message {
 public:
  void append(const char* format, ...) OCRC_PRINTF(2);
  // Appends an item to a list.
  void separate(const char* separator) { append("%s", empty() ? "" : separator); }
  [[nodiscard]] bool empty() const { return text_[0] == '\0'; }
  [[nodiscard]] const char* text() const { return text_; }

  static constexpr size_t kCapacity = 1024;

 private:
  char text_[kCapacity] = {};
};

// Sets this thread's message and returns `status`. The arguments may include last_error().
[[nodiscard]] Status fail(Status status, const char* format, ...) OCRC_PRINTF(2);
// Appends to this thread's message, which has room for far more than one Message.
void extend_error(const char* format, ...) OCRC_PRINTF(1);
const char* last_error();

struct Log {
  ocrc_log_function function = nullptr;
  void* user = nullptr;

  void write(ocrc_log_level level, const char* format, ...) const OCRC_PRINTF(3);
};

}  // namespace ocrc::runtime
