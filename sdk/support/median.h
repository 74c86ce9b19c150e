// The median of values that do not all count alike.
#pragma once

#include <algorithm>
#include <vector>

namespace ocrc::sdk {

struct WeightedValue {
  float value;
  float weight = 1;
};

// Zero if there are none.
inline float weighted_median(std::vector<WeightedValue> samples) {
  std::ranges::sort(samples, {}, &WeightedValue::value);
  float left = 0;
  for (const WeightedValue& sample : samples) left += sample.weight / 2;
  for (const WeightedValue& sample : samples) {
    if ((left -= sample.weight) <= 0) return sample.value;
  }
  return 0;
}

}  // namespace ocrc::sdk
