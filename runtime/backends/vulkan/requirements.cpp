#include "runtime/backends/vulkan/requirements.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

bool pins_subgroups(const fb::Variant& variant) {
  return std::any_of(variant.pipelines()->begin(), variant.pipelines()->end(),
                     [](const fb::Pipeline* pipeline) { return pipeline->subgroup_size() != 0; });
}

bool has_shape(const ocrc_device_info& device, const fb::MatrixShape& wanted,
               bool half_accumulator) {
  return std::any_of(device.matrix_shapes, device.matrix_shapes + device.matrix_shape_count,
                     [&](const ocrc_matrix_shape& shape) {
                       return shape.m == wanted.m() && shape.n == wanted.n() &&
                              shape.k == wanted.k() &&
                              (shape.half_accumulator != 0 || !half_accumulator);
                     });
}

bool has_subgroup_size(const fb::Variant& variant, const PhysicalDevice& device) {
  const uint32_t size = variant.requirements()->subgroup_size();
  if (!pins_subgroups(variant)) return size == 0 || size == device.info.subgroup_size;
  return device.pins_subgroup_size && size >= device.info.min_subgroup_size &&
         size <= device.info.max_subgroup_size;
}

}  // namespace

Message unmet_needs(const fb::Variant& variant, const PhysicalDevice& device) {
  const fb::Requirements& needs = *variant.requirements();
  const ocrc_device_info& has = device.info;
  Message unmet;
  const auto add = [&]() -> Message& {
    unmet.separate(", ");
    return unmet;
  };
  const auto at_least = [&](uint32_t needed, uint32_t limit, const char* what) {
    if (needed > limit) add().append("%u %s (it has %u)", needed, what, limit);
  };
  if (!device.computes) add().append("a compute queue");
  if (needs.vulkan_minor() > has.vulkan_minor) {
    add().append("Vulkan 1.%u (it has 1.%u)", needs.vulkan_minor(), has.vulkan_minor);
  }
  if (needs.vendor_id() != 0 && needs.vendor_id() != has.vendor_id) {
    add().append("a GPU of vendor 0x%04x", needs.vendor_id());
  }
  if (needs.float16() && has.float16 == 0) add().append("FP16 arithmetic");
  if (const fb::MatrixShape* shape = needs.matrix();
      shape != nullptr && !has_shape(has, *shape, needs.half_accumulator())) {
    add().append("%ux%ux%u cooperative matrices%s", shape->m(), shape->n(), shape->k(),
                 needs.half_accumulator() ? " with both accumulators" : "");
  }
  if (!has_subgroup_size(variant, device)) add().append("subgroups of %u", needs.subgroup_size());
  at_least(needs.workgroup_invocations(), has.max_workgroup_invocations, "threads a workgroup");
  at_least(needs.shared_bytes(), has.max_shared_bytes, "bytes of shared memory");
  at_least(needs.storage_buffers(), has.max_storage_buffers, "storage buffers");
  at_least(needs.push_bytes(), has.max_push_bytes, "bytes of push constants");
  at_least(needs.texel_elements(), has.max_texel_elements, "texels in a buffer");
  return unmet;
}

void add_features(const fb::Variant& variant, Features& features) {
  const fb::Requirements& needs = *variant.requirements();
  features.float16 |= needs.float16();
  features.matrix |= needs.matrix() != nullptr;
  features.pinned_subgroups |= needs.matrix() != nullptr || pins_subgroups(variant);
  features.spirv_1_6 |= needs.vulkan_minor() >= 3;
}

}  // namespace ocrc::runtime
