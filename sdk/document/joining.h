// Joins the lines of a text that was wrapped.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sdk/outputs/page.h"

namespace ocrc::sdk {

class LineJoiner {
 public:
  // These show how the writer spells the words that were broken. There may be none.
  explicit LineJoiner(std::span<const Line> lines = {}) : lines_(lines) {}

  // With a space, unless the script has none, or a word or an address was broken.
  void append(std::string& text, std::string_view line);

 private:
  bool is_real_hyphen(std::string_view before, std::string_view after);
  bool is_used(std::string_view word);

  std::span<const Line> lines_;
  std::optional<std::vector<uint32_t>> words_;  // their hashes, sorted; made at the first hyphen
};

}  // namespace ocrc::sdk
