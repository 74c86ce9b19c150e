#pragma once

#include <cstdint>

#include "runtime/gpu/device.h"

namespace ocrc::runtime {

constexpr uint32_t kMaxBindings = 64;

struct PipelineSource {
  const char* name;
  Span<const uint32_t> spirv;
  uint32_t bindings;
  uint64_t uniform_bindings;  // a bit for each; the others are storage buffers
  uint32_t push_bytes;
  uint32_t subgroup_size;  // 0 leaves it to the driver
};

// A compiled kernel and its layouts.
class Pipeline {
 public:
  Status create(const Device& device, VkPipelineCache cache, const PipelineSource& source);

  [[nodiscard]] bool created() const { return static_cast<bool>(pipeline_); }
  [[nodiscard]] VkPipeline handle() const { return pipeline_.get(); }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }

 private:
  Status create_layouts(const Device& device, const PipelineSource& source);

  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
};

constexpr VkDescriptorType descriptor_type(bool uniform) {
  return uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

}  // namespace ocrc::runtime
