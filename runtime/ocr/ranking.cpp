#include "runtime/ocr/ranking.h"

#include <algorithm>
#include <cmath>

namespace ocrc::runtime {

void sort_ranked(Span<Ranked> ranking) {
  std::sort(ranking.begin(), ranking.end(), [](const Ranked& a, const Ranked& b) {
    return a.key != b.key ? a.key < b.key : a.index < b.index;
  });
}

const Ranked* first_from(Span<const Ranked> ranking, float key) {
  return std::partition_point(ranking.begin(), ranking.end(),
                              [&](const Ranked& one) { return one.key < key; });
}

float quantile(Span<Ranked> ranking, float share) {
  if (ranking.empty()) return 0;
  sort_ranked(ranking);
  return ranking[static_cast<size_t>(std::lround(share * static_cast<float>(ranking.size() - 1)))]
      .key;
}

}  // namespace ocrc::runtime
