// The compiler's two kinds of failure.
#pragma once

#include <source_location>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "compiler/formatted.h"

namespace ocrc::compiler {

// A fault in the model or the options. The message names it and the way out.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail(std::format_string<const Args&...> format, const Args&... args) {
  throw UserError(formatted(format, args...));
}

// A broken invariant is our bug, and is thrown as std::logic_error.
inline void ensure(bool holds, std::string_view what,
                   std::source_location where = std::source_location::current()) {
  if (!holds) {
    throw std::logic_error(
        formatted("a bug in ocrc, please report it: {} (in {})", what, where.function_name()));
  }
}

}  // namespace ocrc::compiler
