#include "tools/commands/inspect.h"

#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "tools/common/plan_file.h"
#include "tools/inspect/description.h"

namespace ocrc::tools {

void inspect_command(const InspectArguments& arguments) {
  const PlanFile file(arguments.plan);
  const sdk::Json plan = describe_plan(file.plan(), file.size());
  if (!arguments.html.empty()) {
    sdk::refuse_to_overwrite(arguments.html, {arguments.plan});
    sdk::write_file(arguments.html, plan_html(plan, arguments.plan.filename().string()));
  }
  sdk::print(arguments.json ? sdk::to_text(plan, 2) : plan_text(plan, arguments.steps));
}

}  // namespace ocrc::tools
