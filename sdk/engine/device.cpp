#include "sdk/engine/device.h"

#include <charconv>
#include <span>

#include "sdk/support/files.h"
#include "sdk/support/json.h"

namespace ocrc::sdk {

namespace {

constexpr ocrc_device_info kUnlistedCpu = {
    .index = OCRC_CPU_INDEX, .type = OCRC_DEVICE_CPU, .name = "the CPU"};

}  // namespace

Device::Device(std::optional<uint32_t> index) : info_(&kUnlistedCpu) {
  if (index ? index == OCRC_CPU_INDEX : environment_variable("OCRC_DEVICE") == "cpu") return;
  devices_ = Devices::list();
  info_ = ocrc_devices_get(devices(), index.value_or(ocrc_devices_default(devices())));
  if (info_ != nullptr) return;
  fail("there is no device {}: this machine has {}, numbered from 0.\n  See `ocrc devices`.",
       index.value_or(0), ocrc_devices_count(devices()));
}

Device Device::for_vulkan(std::optional<uint32_t> index) {
  Device device(index);
  if (!index && device.is_cpu()) device = Device(0);
  if (!device.is_cpu()) return device;
  fail(
      "this needs a Vulkan device, and {}.\n  See `ocrc devices`; a GPU needs its Vulkan driver "
      "and the Vulkan loader.",
      index ? "the CPU is none" : "this machine has none");
}

uint32_t parse_device(const std::string& text) {
  if (text == "cpu") return OCRC_CPU_INDEX;
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error == std::errc() && end == text.data() + text.size() && index < OCRC_CPU_INDEX)
    return index;
  throw UsageError(
      std::format("there is no device \"{}\": give a number from `ocrc devices`, or cpu", text));
}

std::string driver_of(const ocrc_device_info& device) {
  return std::format("{} {}", device.driver_name, device.driver_version);
}

std::string device_facts(const ocrc_device_info& device) {
  if (device.type == OCRC_DEVICE_CPU) {
    return to_text({{"name", device.name},
                    {"cpu", true},
                    {"instruction_set", device.driver_version},
                    {"threads", device.cpu_threads}});
  }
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
