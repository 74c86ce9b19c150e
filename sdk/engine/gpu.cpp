#include "sdk/engine/gpu.h"

#include <span>

#include "sdk/support/json.h"

namespace ocrc::sdk {

Gpu::Gpu(std::optional<uint32_t> index)
    : devices_(Devices::list()),
      info_(ocrc_devices_get(devices(), index.value_or(ocrc_devices_default(devices())))) {
  if (info_ == nullptr) fail_for_absent_device(index.value_or(0), ocrc_devices_count(devices()));
}

void fail_for_absent_device(uint32_t index, size_t count) {
  fail("there is no device {}: this machine has {}, numbered from 0.\n  See `ocrc devices`.", index,
       count);
}

std::string driver_of(const ocrc_device_info& device) {
  return std::format("{} {}", device.driver_name, device.driver_version);
}

std::string device_facts(const ocrc_device_info& device) {
  Json shapes = Json::array();
  Json half_shapes = Json::array();
  for (const auto& shape : std::span(device.matrix_shapes, device.matrix_shape_count)) {
    shapes.push_back({shape.m, shape.n, shape.k});
    if (shape.half_accumulator != 0) half_shapes.push_back(shapes.back());
  }
  return to_text({{"name", device.name},
                  {"vendor_id", device.vendor_id},
                  {"software", device.type == OCRC_DEVICE_SOFTWARE},
                  {"vulkan_minor", device.vulkan_minor},
                  {"subgroup_size", device.subgroup_size},
                  {"min_subgroup_size", device.min_subgroup_size},
                  {"max_subgroup_size", device.max_subgroup_size},
                  {"max_workgroup_invocations", device.max_workgroup_invocations},
                  {"max_shared_bytes", device.max_shared_bytes},
                  {"max_storage_buffers", device.max_storage_buffers},
                  {"max_storage_range", device.max_storage_range},
                  {"max_texel_elements", device.max_texel_elements},
                  {"float16", device.float16 != 0},
                  {"matrix_shapes", shapes},
                  {"half_accumulator_shapes", half_shapes}});
}

}  // namespace ocrc::sdk
