#include "tools/common/plan_file.h"

#include "runtime/internals.h"
#include "sdk/engine/handles.h"
#include "sdk/support/files.h"

namespace ocrc::tools {

PlanFile::PlanFile(const std::filesystem::path& file) : content_(sdk::read_file(file)) {
  runtime::VerifiedPlan verified;
  check(runtime::verify_plan({reinterpret_cast<const uint8_t*>(content_.data()), content_.size()},
                             file.string().c_str(), verified));
}

}  // namespace ocrc::tools
