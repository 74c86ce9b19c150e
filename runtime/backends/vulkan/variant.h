// A variant's weights and pipelines on the GPU. Every context shares them and none changes them.
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/buffer.h"
#include "runtime/backends/vulkan/pipeline.h"
#include "runtime/backends/vulkan/stream.h"
#include "runtime/plan/variant.h"

namespace ocrc::runtime {

class VulkanVariant {
 public:
  [[nodiscard]] bool is_loaded() const { return !pipelines_.empty(); }
  // Uploads the weights.
  Status load(Device& device, const Variant& variant);
  // Compiles those of the programs' pipelines that are not compiled yet, on all cores.
  Status create_pipelines(const Device& device, VkPipelineCache cache,
                          Span<Program* const> programs);
  void unload();

  [[nodiscard]] const Pipeline& pipeline(uint32_t index) const { return pipelines_[index]; }
  [[nodiscard]] VkDescriptorBufferInfo weights(uint32_t index) const;

 private:
  Status upload_weights(Device& device);

  const Variant* variant_ = nullptr;
  Array<Pipeline> pipelines_;
  UploadBuffer weights_;
  Vector<uint64_t> weight_offsets_;  // for each of the plan's blobs
};

}  // namespace ocrc::runtime
