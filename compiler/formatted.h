// std::format, with its machinery compiled once: inline, it adds seconds to every file's build.
#pragma once

#include <format>
#include <string>
#include <string_view>

namespace ocrc::compiler {

std::string format_arguments(std::string_view format, std::format_args arguments);

template <typename... Args>
std::string formatted(std::format_string<const Args&...> format, const Args&... args) {
  return format_arguments(format.get(), std::make_format_args(args...));
}

}  // namespace ocrc::compiler
