#include "sdk/inputs/page_ranges.h"

#include <algorithm>
#include <climits>
#include <format>

#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

constexpr int kNoEnd = INT_MAX;

}  // namespace

std::optional<PageRanges> PageRanges::parse(std::string_view text) {
  std::vector<std::pair<int, int>> given;
  for (const std::string& range : split(text, ',')) {
    const std::vector<std::string> ends = split(range, '-');
    const std::optional<int> first = number_in<int>(trimmed(ends.front()));
    const std::string_view to = trimmed(ends.back());
    const std::optional<int> last = to.empty() ? kNoEnd : number_in<int>(to);
    if (ends.size() > 2 || !first || !last || *first < 1 || *last < *first) return std::nullopt;
    given.emplace_back(*first - 1, *last);
  }
  std::ranges::sort(given);
  PageRanges pages;
  for (const auto& [first, end] : given) {
    if (pages.empty() || first > pages.ranges_.back().second)
      pages.ranges_.emplace_back(first, end);
    pages.ranges_.back().second = std::max(pages.ranges_.back().second, end);
  }
  return pages;
}

std::string PageRanges::text() const {
  std::vector<std::string> pieces;
  for (const auto& [first, end] : ranges_) {
    pieces.push_back(std::to_string(first + 1));
    if (end > first + 1) pieces.back() += end == kNoEnd ? "-" : std::format("-{}", end);
  }
  return join(pieces, ",");
}

int PageRanges::first_from(int page) const {
  if (empty()) return page;
  const auto range = std::ranges::upper_bound(ranges_, page, {}, &std::pair<int, int>::second);
  return range == ranges_.end() ? kNoEnd : std::max(page, range->first);
}

int PageRanges::count_in(int page_count) const {
  int count = empty() ? page_count : 0;
  for (const auto& [first, end] : ranges_) count += std::max(0, std::min(end, page_count) - first);
  return count;
}

std::optional<std::string> PageRanges::fault_for(std::string_view file, int page_count) const {
  if (empty() || first_from(0) < page_count) return std::nullopt;
  return std::format("{}: it ends at page {}, before any of the pages {}.\n  Choose other pages.",
                     escaped(file), page_count, text());
}

}  // namespace ocrc::sdk
