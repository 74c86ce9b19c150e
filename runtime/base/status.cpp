#include "runtime/base/status.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace ocrc::runtime {
namespace {

// Holds all that a device can lack, for each of twenty variants.
thread_local char thread_message[8192];

void append_to(char* text, size_t capacity, const char* format, va_list arguments) {
  constexpr char kCut[] = "...";
  const size_t used = std::strlen(text);
  const int wanted = std::vsnprintf(text + used, capacity - used, format, arguments);
  if (used + static_cast<size_t>(wanted) >= capacity) {
    std::memcpy(text + capacity - sizeof(kCut), kCut, sizeof(kCut));
  }
}

}  // namespace

void Message::append(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_to(text_, kCapacity, format, arguments);
  va_end(arguments);
}

Status fail(Status status, const char* format, ...) {
  char text[Message::kCapacity] = {};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof(text), format, arguments);
  va_end(arguments);
  std::memcpy(thread_message, text, sizeof(text));
  return status;
}

void extend_error(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_to(thread_message, sizeof(thread_message), format, arguments);
  va_end(arguments);
}

const char* last_error() { return thread_message; }

void Log::write(ocrc_log_level level, const char* format, ...) const {
  if (function == nullptr) return;
  char text[Message::kCapacity];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof(text), format, arguments);
  va_end(arguments);
  function(user, level, text);
}

}  // namespace ocrc::runtime
