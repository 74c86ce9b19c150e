// Reports other cooperative-matrix shapes than the device's own.
#include <cstdio>
#include <stdexcept>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {

void report_matrix_shapes(const std::string& shapes, InstanceCalls& calls) {
  std::vector<VkCooperativeMatrixPropertiesKHR> all;
  for (const std::string& text : split_at_commas(shapes)) {
    if (text == "none") continue;
    VkCooperativeMatrixPropertiesKHR shape = {
        .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR,
        .AType = VK_COMPONENT_TYPE_FLOAT16_KHR,
        .BType = VK_COMPONENT_TYPE_FLOAT16_KHR,
        .CType = VK_COMPONENT_TYPE_FLOAT32_KHR,
        .ResultType = VK_COMPONENT_TYPE_FLOAT32_KHR,
        .scope = VK_SCOPE_SUBGROUP_KHR};
    int length = 0;
    std::sscanf(text.c_str(), "%ux%ux%u%n", &shape.MSize, &shape.NSize, &shape.KSize, &length);
    const std::string suffix = text.substr(length);
    if (length == 0 || (!suffix.empty() && suffix != "+half")) throw std::invalid_argument(text);
    all.push_back(shape);
    shape.CType = shape.ResultType = VK_COMPONENT_TYPE_FLOAT16_KHR;
    if (!suffix.empty()) all.push_back(shape);
  }
  calls.vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR =
      [all](VkPhysicalDevice, uint32_t* count, VkCooperativeMatrixPropertiesKHR* items) {
        return enumerate(all, count, items);
      };
}

}  // namespace ocrc::layer
