// Reports another vendor or device name.
#include <cstdio>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {

void report_vendor_id(const std::string& id, InstanceCalls& calls) {
  const auto vendor = static_cast<uint32_t>(std::stoul(id, nullptr, 0));
  edit_properties(
      calls, [vendor](VkPhysicalDeviceProperties& properties) { properties.vendorID = vendor; });
}

void report_device_name(const std::string& name, InstanceCalls& calls) {
  edit_properties(calls, [name](VkPhysicalDeviceProperties& properties) {
    std::snprintf(properties.deviceName, sizeof(properties.deviceName), "%s", name.c_str());
  });
}

}  // namespace ocrc::layer
