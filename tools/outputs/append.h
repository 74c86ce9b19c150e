// Formatting onto the end of a string.
#pragma once

#include <format>
#include <iterator>
#include <string>

namespace ocrc::tools {

template <typename... Args>
void append(std::string& text, std::format_string<Args...> format, Args&&... args) {
  std::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
}

}  // namespace ocrc::tools
