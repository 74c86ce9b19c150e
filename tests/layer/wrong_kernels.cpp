// Miscompiles some kernels: they subtract where they should add floats.
#include "tests/layer/chosen_calls.h"

namespace ocrc::layer {
namespace {

void subtract_instead(std::vector<uint32_t>& spirv) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpFAdd = 129;
  constexpr uint32_t kOpFSub = 131;
  // An instruction's first word holds its length above its opcode.
  for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16) {
    if ((spirv[at] & 0xFFFF) == kOpFAdd) spirv[at] += kOpFSub - kOpFAdd;
  }
}

}  // namespace

void miscompile_kernels(const std::string& numbers, DeviceCalls& calls) {
  wrap(calls.vkCreateShaderModule,
       [wrong = ChosenCalls(numbers)](const auto& next, VkDevice device,
                                      const VkShaderModuleCreateInfo* info, auto... rest) {
         std::vector<uint32_t> spirv(info->pCode, info->pCode + info->codeSize / sizeof(uint32_t));
         if (wrong.includes_next()) subtract_instead(spirv);
         VkShaderModuleCreateInfo changed = *info;
         changed.pCode = spirv.data();
         return next(device, &changed, rest...);
       });
}

}  // namespace ocrc::layer
