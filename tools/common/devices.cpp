#include "tools/common/devices.h"

#include <span>

#include "sdk/engine/device.h"
#include "sdk/support/text.h"

namespace ocrc::tools {
namespace {

const char* type_name(ocrc_device_type type) {
  switch (type) {
    case OCRC_DEVICE_DISCRETE:
      return "discrete GPU";
    case OCRC_DEVICE_INTEGRATED:
      return "integrated GPU";
    case OCRC_DEVICE_VIRTUAL:
      return "virtual GPU";
    case OCRC_DEVICE_SOFTWARE:
      return "software";
    default:
      return "other";
  }
}

std::string describe(const ocrc_device_info& device, bool is_default) {
  const char* mark = is_default ? " (default)" : "";
  if (device.type == OCRC_DEVICE_CPU) {
    return std::format("{}: {}{}\n   no Vulkan; {} threads; {}\n", device.index, device.name, mark,
                       device.cpu_threads, device.driver_version);
  }
  std::vector<std::string> shapes;
  for (const auto& shape : std::span(device.matrix_shapes, device.matrix_shape_count)) {
    shapes.push_back(std::format("{}x{}x{}", shape.m, shape.n, shape.k));
  }
  return std::format(
      "{}: {}{}\n   {}, {:.0f} MiB; Vulkan 1.{}; {} {}\n   subgroups of {}; FP16 {}; matrices: "
      "{}\n",
      device.index, device.name, mark, type_name(device.type), sdk::mebibytes(device.memory_bytes),
      device.vulkan_minor, device.driver_name, device.driver_version, device.subgroup_size,
      device.float16 != 0 ? "yes" : "no", shapes.empty() ? "none" : sdk::join(shapes, ", "));
}

}  // namespace

void devices_command(const DevicesArguments& arguments) {
  const sdk::Device chosen(std::nullopt);
  // Choosing the CPU by its name lists nothing.
  Devices listed;
  const ocrc_devices* all = chosen.devices();
  if (all == nullptr) {
    listed = Devices::list();
    all = listed.get();
  }
  for (uint32_t i = 0; const ocrc_device_info* device = ocrc_devices_get(all, i); ++i) {
    const bool is_chosen = device == ocrc_devices_get(all, chosen.info().index);
    sdk::print(arguments.json ? sdk::device_facts(*device) : describe(*device, is_chosen));
  }
}

}  // namespace ocrc::tools
