#include "sdk/engine/session.h"
#include "tools/common/internals.h"
#include "tools/device/commands.h"

namespace ocrc::tools {
namespace {

// Returns whether all of them pass. Loading has tested those that load at start.
bool test_programs(runtime::Loader& loader, runtime::Variant& variant) {
  bool passed = true;
  for (runtime::Program& program : variant.programs()) {
    const bool passes = loader.make_ready(variant, program) == OCRC_OK;
    sdk::print(std::format("test     {} {}: {}\n", variant.name(), program.name(),
                           passes ? "passed" : ocrc_error_message()));
    passed = passed && passes;
  }
  return passed;
}

}  // namespace

void test_command(const TestArguments& arguments) {
  // By its number, so that a GPU which fails does not give way to the CPU.
  const uint32_t index = sdk::Device(arguments.device).info().index;
  const sdk::Session session({.plan = arguments.plan, .device = index, .cache = {}});
  const ocrc_device_info& device = *session.engine().info().device;
  sdk::print(std::format("device   {} ({})\n", device.name, sdk::driver_of(device)));
  bool passed = true;
  with_internals(session.engine(), [&](const runtime::Call& call) {
    passed = test_programs(call.loader, call.variant);
    if (passed && call.variant.spec().full_precision()) return;
    runtime::Variant* retry = nullptr;
    check(call.loader.full_precision(retry));
    if (retry != nullptr) passed = test_programs(call.loader, *retry) && passed;
  });
  for (const ocrc_variant_info& variant : sdk::variants_of(session.engine())) {
    sdk::print(std::format("variant  {}: {}\n", variant.name, variant.reason));
    passed = passed && variant.state != OCRC_VARIANT_REFUSED && variant.state != OCRC_VARIANT_WRONG;
  }
  if (!passed) {
    sdk::fail(
        "{} has kernels that this driver refuses or runs wrongly.\n"
        "  Update the driver, or compile for another target.",
        arguments.plan.string());
  }
}

}  // namespace ocrc::tools
