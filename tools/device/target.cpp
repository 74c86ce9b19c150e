#include "sdk/engine/device.h"
#include "sdk/support/files.h"
#include "sdk/support/json.h"
#include "tools/device/commands.h"

namespace ocrc::tools {

void target_command(const TargetArguments& arguments) {
  const auto gpu = sdk::Device::for_vulkan(arguments.device);
  const std::string text =
      sdk::to_text({{"format", 1}, {"device", sdk::Json::parse(sdk::device_facts(gpu.info()))}}, 2);
  if (arguments.output.empty()) {
    sdk::print(text);
  } else {
    sdk::write_file(arguments.output, text);
  }
}

}  // namespace ocrc::tools
