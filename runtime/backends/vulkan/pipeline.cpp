#include "runtime/backends/vulkan/pipeline.h"

#include "runtime/plan/spirv.h"

namespace ocrc::runtime {
namespace {

// Vulkan has no result for a kernel that cannot be compiled, so "out of memory" may mean that too.
Status check_compiled(VkResult result, const fb::Pipeline& source) {
  if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) {
    return check(result, "compile a kernel");
  }
  return fail(OCRC_DRIVER_ERROR, "the driver did not compile kernel \"%s\" (VkResult %d)",
              source.name()->c_str(), static_cast<int>(result));
}

}  // namespace

Status Pipeline::create_layouts(const Device& device, const fb::Pipeline& source) {
  constexpr const char* kAction = "create a pipeline's layout";
  const VolkDeviceTable& vk = device.vk();
  VkDescriptorSetLayoutBinding bindings[kMaxBindings];
  const auto& descriptors = *source.descriptors();
  for (uint32_t i = 0; i < descriptors.size(); ++i) {
    bindings[i] = {i, descriptor_type(descriptors[i]), 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
  }
  auto set = vulkan_struct<VkDescriptorSetLayoutCreateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  set.bindingCount = descriptors.size();
  set.pBindings = bindings;
  OCRC_TRY(set_layout_.create(device, vk.vkCreateDescriptorSetLayout,
                              vk.vkDestroyDescriptorSetLayout, set, kAction));

  VkDescriptorSetLayout set_handle = set_layout_.get();
  const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, source.push_words() * 4};
  auto info =
      vulkan_struct<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &set_handle;
  info.pushConstantRangeCount = push.size != 0 ? 1 : 0;
  info.pPushConstantRanges = &push;
  return layout_.create(device, vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout, info,
                        kAction);
}

Status Pipeline::create(const Device& device, VkPipelineCache cache, const fb::Plan& plan,
                        const fb::Pipeline& source) {
  OCRC_TRY(create_layouts(device, source));
  const VolkDeviceTable& vk = device.vk();
  Vector<uint32_t> spirv;
  OCRC_TRY(unpack_spirv(plan, source, spirv));
  auto code = vulkan_struct<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = spirv.size() * sizeof(uint32_t);
  code.pCode = spirv.data();
  Owned<VkShaderModule> shader;
  VkShaderModule handle = VK_NULL_HANDLE;
  OCRC_TRY(
      check_compiled(vk.vkCreateShaderModule(device.handle(), &code, nullptr, &handle), source));
  shader.adopt(device, handle, vk.vkDestroyShaderModule);

  auto info =
      vulkan_struct<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  if (device.features().statistics) info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  if (device.dispatch_base() != nullptr) info.flags |= VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
  info.layout = layout_.get();
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.module = shader.get();
  info.stage.pName = "main";
  auto pinned = vulkan_struct<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  if (source.subgroup_size() != 0) {
    pinned.requiredSubgroupSize = source.subgroup_size();
    chain(info.stage, pinned);
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }
  VkPipeline made = VK_NULL_HANDLE;
  OCRC_TRY(check_compiled(
      vk.vkCreateComputePipelines(device.handle(), cache, 1, &info, nullptr, &made), source));
  pipeline_.adopt(device, made, vk.vkDestroyPipeline);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
