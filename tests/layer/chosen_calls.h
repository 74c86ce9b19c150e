#pragma once

#include <atomic>
#include <memory>
#include <set>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {

// Counts calls from 0, and picks those that a setting such as "0,2" names.
class ChosenCalls {
 public:
  explicit ChosenCalls(const std::string& numbers) {
    for (const std::string& number : split_at_commas(numbers)) chosen_.insert(std::stoi(number));
  }

  [[nodiscard]] bool includes_next() const { return chosen_.contains((*count_)++); }

 private:
  std::set<int> chosen_;
  std::shared_ptr<std::atomic<int>> count_ = std::make_shared<std::atomic<int>>();
};

}  // namespace ocrc::layer
