#include "tools/commands/inspect.h"

#include "tools/engine/plan_file.h"
#include "tools/inspect/description.h"
#include "tools/support/files.h"
#include "tools/support/messages.h"

namespace ocrc::tools {

void inspect_command(const InspectArguments& arguments) {
  const PlanFile file(arguments.plan);
  const Json plan = describe_plan(file.plan(), file.size());
  if (!arguments.html.empty()) {
    refuse_to_overwrite(arguments.html, {arguments.plan});
    write_file(arguments.html, plan_html(plan, arguments.plan.filename().string()));
  }
  print(arguments.json ? to_text(plan, 2) : plan_text(plan, arguments.steps));
}

}  // namespace ocrc::tools
