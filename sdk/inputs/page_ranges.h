// The pages that are chosen from each file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ocrc::sdk {

// Pages count from 0 here, and from 1 in text. Without any range, all are chosen.
class PageRanges {
 public:
  // Such as "1-3,7,10-". Their order and overlaps do not matter.
  static std::optional<PageRanges> parse(std::string_view text);

  bool empty() const { return ranges_.empty(); }
  std::string text() const;  // the same for the same pages

  // The first chosen page at or after `page`. If there is none, a number past any file's end.
  int first_from(int page) const;
  int count_in(int page_count) const;
  // A message, if the file has none of these pages.
  std::optional<std::string> fault_for(std::string_view file, int page_count) const;

 private:
  std::vector<std::pair<int, int>> ranges_;  // each a first page and an end; in order and apart
};

}  // namespace ocrc::sdk
