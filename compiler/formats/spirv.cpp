#include <algorithm>
#include <array>
#include <spirv-tools/libspirv.hpp>

#include "compiler/formats/formats.h"

namespace ocrc::compiler {

std::string spirv_fault(std::span<const uint32_t> module, uint32_t vulkan_minor) {
  constexpr std::array kEnvironments{SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2,
                                     SPV_ENV_VULKAN_1_3};
  spvtools::SpirvTools tools(kEnvironments.at(std::min(vulkan_minor, 3U)));
  std::string fault = "it is invalid";
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               std::string_view text) { fault = text.substr(0, text.find('\n')); });
  return tools.Validate(module.data(), module.size()) ? "" : fault;
}

std::string spirv_tools_version() { return spvSoftwareVersionString(); }

}  // namespace ocrc::compiler
