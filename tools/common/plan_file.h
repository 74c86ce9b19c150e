// A plan file's contents, checked as the runtime checks them. Needs no GPU.
#pragma once

#include <filesystem>
#include <string>

#include "schemas/plan_generated.h"

namespace ocrc::tools {

class PlanFile {
 public:
  explicit PlanFile(const std::filesystem::path& file);

  const fb::Plan& plan() const { return *fb::GetPlan(content_.data()); }
  size_t size() const { return content_.size(); }

 private:
  std::string content_;
};

}  // namespace ocrc::tools
