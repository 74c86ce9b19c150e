#include "runtime/base/status.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace ocrc::runtime {
namespace {

thread_local char thread_message[Message::kCapacity];

}  // namespace

void Message::append(const char* format, ...) {
  const size_t used = std::strlen(text_);
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text_ + used, kCapacity - used, format, arguments);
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
