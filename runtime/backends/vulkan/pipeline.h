#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/device.h"
#include "runtime/plan/layout.h"
#include "schemas/plan_generated.h"

namespace ocrc::runtime {

// A compiled kernel and its layouts.
class Pipeline {
 public:
  Status create(const Device& device, VkPipelineCache cache, const fb::Plan& plan,
                const fb::Pipeline& source);

  [[nodiscard]] bool created() const { return static_cast<bool>(pipeline_); }
  [[nodiscard]] VkPipeline handle() const { return pipeline_.get(); }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }

 private:
  Status create_layouts(const Device& device, const fb::Pipeline& source);

  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
};

constexpr VkDescriptorType descriptor_type(fb::Descriptor descriptor) {
  return descriptor == fb::Descriptor::Storage   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
         : descriptor == fb::Descriptor::Uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                 : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
}

}  // namespace ocrc::runtime
