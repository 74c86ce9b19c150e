#include "compiler/targets/nearest_name.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <utility>

namespace ocrc::compiler {
namespace {

std::string letters_and_digits(std::string_view text) {
  std::string kept;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) kept += static_cast<char>(std::tolower(letter));
  }
  return kept;
}

// An x in `name` stands for any digit, as in adreno-7xx.
size_t edit_distance(const std::string& typed, const std::string& name) {
  std::vector<size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : typed) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < name.size(); ++i) {
      const bool same =
          std::cmp_equal(+letter, +name[i]) || (name[i] == 'x' && std::isdigit(letter) != 0);
      diagonal = std::exchange(row[i + 1],
                               std::min({diagonal + (same ? 0 : 1), row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggest_name(std::string_view typed, const std::vector<std::string>& names) {
  constexpr size_t kMostEdits = 2;
  const std::string wanted = letters_and_digits(typed);
  std::map<size_t, std::string> by_distance;
  for (const std::string& name : names) {
    const std::string known = letters_and_digits(name);
    size_t distance = edit_distance(wanted, known);
    // Part of a name, such as "mali" or "g720".
    if (wanted.size() > kMostEdits && known.find(wanted) != std::string::npos)
      distance = std::min<size_t>(distance, 1);
    if (distance > kMostEdits) continue;
    std::string& list = by_distance[distance];
    list += (list.empty() ? "\"" : " or \"") + name + "\"";
  }
  return by_distance.empty() ? "" : " Did you mean " + by_distance.begin()->second + "?";
}

}  // namespace ocrc::compiler
