// A plan file's contents, checked as the runtime checks them. Needs no GPU.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "schemas/plan_generated.h"

namespace ocrc::tools {

std::map<std::string, std::string> provenance_of(const fb::Plan& plan);

// Whether its size in one item is known.
inline bool is_fixed(const fb::Dimension& dimension) {
  return dimension.per() == fb::Per::One || dimension.per() == fb::Per::Item;
}

class PlanFile {
 public:
  explicit PlanFile(const std::filesystem::path& file);

  const fb::Plan& plan() const { return *fb::GetPlan(content_.data()); }
  size_t size() const { return content_.size(); }

 private:
  std::string content_;
};

}  // namespace ocrc::tools
