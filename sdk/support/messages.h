// How the program tells its user things: errors are thrown, notes go to standard error.
#pragma once

#include <cstdio>
#include <format>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "sdk/support/text.h"

namespace ocrc::sdk {

// The message names the fault, then on an indented line the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Options that make no sense, alone or together. The message is one line.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A plan that was made, but is larger than its user allows.
class OverBudget : public Error {
 public:
  using Error::Error;
};

// Ends a command as a failure, when its messages are out already.
class AlreadyReported : public std::exception {};

template <typename... Args>
[[noreturn]] void fail(std::format_string<Args...> format, Args&&... args) {
  throw Error(std::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void progress(std::format_string<Args...> format, Args&&... args) {
  // Any message may quote a name or a file's content, which must not drive the terminal.
  const std::string message = escaped(std::format(format, std::forward<Args>(args)...), "\n\t");
  std::fprintf(stderr, "%s\n", message.c_str());
}

template <typename... Args>
void note(std::format_string<Args...> format, Args&&... args) {
  progress("note: {}", std::format(format, std::forward<Args>(args)...));
}

inline void report_error(const char* message) { progress("error: {}", message); }

// Writes results to standard output, at once, so that a pipe sees each as it is ready.
inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail(
        "standard output cannot be written.\n  Check that it is open, and that its disk has room.");
  }
}

inline double mebibytes(double bytes) { return bytes / (1 << 20); }

}  // namespace ocrc::sdk
