#include "runtime/backends/vulkan/variant.h"

#include <algorithm>

#include "runtime/base/parallel.h"
#include "runtime/plan/spirv.h"
#include "runtime/plan/weights.h"

namespace ocrc::runtime {

Status VulkanVariant::load(Device& device, const Variant& variant) {
  variant_ = &variant;
  OCRC_TRY(upload_weights(device));
  return pipelines_.create(variant.spec().pipelines()->size());
}

Status VulkanVariant::upload_weights(Device& device) {
  const fb::Plan& plan = variant_->plan();
  uint64_t total = 0;
  OCRC_TRY(lay_out_weights(plan, variant_->spec(), device.info().max_storage_range, weight_offsets_,
                           total));
  if (total == 0) return OCRC_OK;
  OCRC_TRY(weights_.create(device, total));
  uint8_t* const first = weights_.write(0, total);
  // Each share is worth starting a thread for.
  constexpr uint64_t kShareBytes = 2 * kMebibyte;
  OCRC_TRY(run_in_parallel(static_cast<size_t>(ceil_div(total, kShareBytes)), [&](size_t share) {
    for (uint32_t i = 0; i < weight_offsets_.size(); ++i) {
      if (weight_offsets_[i] / kShareBytes != share) continue;
      arrange_blob(plan, *plan.weights()->Get(i), first + weight_offsets_[i]);
    }
    return OCRC_OK;
  }));
  if (!weights_.needs_copy()) return weights_.publish(device, VK_NULL_HANDLE);

  Stream stream;
  OCRC_TRY(stream.create(device));
  const auto record = [&](VkCommandBuffer commands) {
    OCRC_TRY(weights_.publish(device, commands));
    stream.barrier(commands, Barrier::kCopyToKernel);
    return OCRC_OK;
  };
  OCRC_TRY(stream.execute_once(record));
  weights_.drop_staging();
  return OCRC_OK;
}

VkDescriptorBufferInfo VulkanVariant::weights(uint32_t index) const {
  return {weights_.handle(), weight_offsets_[index],
          bound_size(*variant_->plan().weights()->Get(index))};
}

Status VulkanVariant::create_pipelines(const Device& device, VkPipelineCache cache,
                                       Span<Program* const> programs) {
  Vector<uint32_t> wanted;
  for (const Program* program : programs) {
    for (const fb::Step* step : *program->spec->steps()) {
      const uint32_t index = step->pipeline();
      if (!pipelines_[index].created() && std::count(wanted.begin(), wanted.end(), index) == 0) {
        OCRC_TRY(wanted.push(index));
      }
    }
  }
  const auto& sources = *variant_->spec().pipelines();
  // Longest first, so that no core is left compiling a long kernel alone at the end.
  std::sort(wanted.begin(), wanted.end(), [&](uint32_t a, uint32_t b) {
    return spirv_words(*sources[a]) > spirv_words(*sources[b]);
  });
  return run_in_parallel(wanted.size(), [&](size_t i) {
    return pipelines_[wanted[i]].create(device, cache, variant_->plan(), *sources[wanted[i]]);
  });
}

void VulkanVariant::unload() {
  pipelines_.clear();
  weights_.reset();
}

}  // namespace ocrc::runtime
