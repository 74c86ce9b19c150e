// The ways to write a page's result.
#pragma once

#include <ocrc.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ocrc::tools {

enum class PageFormat : uint8_t { kText, kJson };

struct ReadPage {
  std::string_view file;
  int number;  // from 1
  uint32_t width;
  uint32_t height;
  const ocrc_result* result;
};

std::string format_page(const ReadPage& page, PageFormat format);

}  // namespace ocrc::tools
