// The `devices` command of both programs.
#pragma once

namespace ocrc::tools {

struct DevicesArguments {
  bool json = false;
};
void devices_command(const DevicesArguments& arguments);

}  // namespace ocrc::tools
