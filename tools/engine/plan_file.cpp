#include "tools/engine/plan_file.h"

#include "runtime/plan/verify.h"
#include "tools/engine/handles.h"
#include "tools/support/files.h"

namespace ocrc::tools {

std::map<std::string, std::string> provenance_of(const fb::Plan& plan) {
  std::map<std::string, std::string> facts;
  for (const fb::Fact* fact : *plan.provenance()) facts[fact->key()->str()] = fact->value()->str();
  return facts;
}

PlanFile::PlanFile(const std::filesystem::path& file) : content_(read_file(file)) {
  runtime::VerifiedPlan verified;
  check(runtime::verify_plan({reinterpret_cast<const uint8_t*>(content_.data()), content_.size()},
                             file.string().c_str(), verified));
}

}  // namespace ocrc::tools
