#include "tools/device/commands.h"
#include "tools/engine/gpu.h"
#include "tools/support/files.h"
#include "tools/support/json.h"

namespace ocrc::tools {

void target_command(const TargetArguments& arguments) {
  const Gpu gpu(arguments.device);
  const std::string text =
      to_text({{"format", 1}, {"device", Json::parse(device_facts(gpu.info()))}}, 2);
  if (arguments.output.empty()) {
    print(text);
  } else {
    write_file(arguments.output, text);
  }
}

}  // namespace ocrc::tools
