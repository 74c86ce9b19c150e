#include "runtime/backends/vulkan/device_query.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "runtime/backends/vulkan/features.h"
#include "runtime/plan/layout.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kBroadcom = 0x14E4;

class Extensions {
 public:
  Status list(const InstanceTable& vk, const PhysicalDevice& device) {
    constexpr const char* kAction = "list a device's extensions";
    vulkan_minor_ = device.info.vulkan_minor;
    uint32_t count = 0;
    OCRC_TRY(check(vk.vkEnumerateDeviceExtensionProperties(device.handle, nullptr, &count, nullptr),
                   kAction));
    OCRC_TRY(all_.assign(count, {}));
    return check(
        vk.vkEnumerateDeviceExtensionProperties(device.handle, nullptr, &count, all_.data()),
        kAction);
  }

  [[nodiscard]] bool has(const Extension& wanted) const {
    return vulkan_minor_ >= wanted.core_minor ||
           std::any_of(all_.begin(), all_.end(), [&](const VkExtensionProperties& extension) {
             return std::strcmp(extension.extensionName, wanted.name) == 0;
           });
  }

 private:
  uint32_t vulkan_minor_ = 0;
  Vector<VkExtensionProperties> all_;
};

ocrc_device_type device_type(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return OCRC_DEVICE_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return OCRC_DEVICE_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
      return OCRC_DEVICE_VIRTUAL;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return OCRC_DEVICE_SOFTWARE;
    default:
      return OCRC_DEVICE_OTHER;
  }
}

void query_basics(const InstanceTable& vk, uint32_t instance_minor, PhysicalDevice& device) {
  VkPhysicalDeviceProperties properties{};
  vk.vkGetPhysicalDeviceProperties(device.handle, &properties);
  const VkPhysicalDeviceLimits& limits = properties.limits;
  ocrc_device_info& info = device.info;
  info.type = device_type(properties.deviceType);
  std::snprintf(info.name, sizeof(info.name), "%s", properties.deviceName);
  std::snprintf(info.driver_version, sizeof(info.driver_version), "0x%x", properties.driverVersion);
  info.vendor_id = properties.vendorID;
  info.device_id = properties.deviceID;
  info.vulkan_minor = std::min(instance_minor, VK_API_VERSION_MINOR(properties.apiVersion));
  info.max_workgroup_invocations =
      std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
  info.max_shared_bytes = limits.maxComputeSharedMemorySize;
  // Some drivers say "no limit" with a number that no signed integer holds.
  info.max_storage_buffers =
      std::min<uint32_t>(limits.maxPerStageDescriptorStorageBuffers, INT32_MAX);
  info.max_push_bytes = limits.maxPushConstantsSize;
  info.max_texel_elements = limits.maxTexelBufferElements;
  info.max_storage_range = limits.maxStorageBufferRange;
  // A Raspberry Pi 5's CPU runs ncnn's MobileNetV2 in 10.5 ms, and its GPU in 121 ms.
  device.yields_to_cpu = info.type == OCRC_DEVICE_SOFTWARE || info.vendor_id == kBroadcom ||
                         info.max_storage_buffers < kLeastStorageBuffers;
  device.most_allocation_bytes = UINT64_MAX;  // Vulkan 1.0 does not tell
  device.driver_version = properties.driverVersion;
  std::memcpy(device.pipeline_cache_uuid, properties.pipelineCacheUUID, VK_UUID_SIZE);
  device.timestamp_period_ns = limits.timestampPeriod;

  vk.vkGetPhysicalDeviceMemoryProperties(device.handle, &device.memory);
  for (uint32_t i = 0; i < device.memory.memoryHeapCount; ++i) {
    const VkMemoryHeap& heap = device.memory.memoryHeaps[i];
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0) continue;
    info.memory_bytes = std::max<uint64_t>(info.memory_bytes, heap.size);
  }
}

void choose_queue_family(const InstanceTable& vk, PhysicalDevice& device) {
  constexpr uint32_t kMaxFamilies = 16;
  VkQueueFamilyProperties families[kMaxFamilies];
  uint32_t count = kMaxFamilies;
  vk.vkGetPhysicalDeviceQueueFamilyProperties(device.handle, &count, families);
  for (uint32_t i = 0; i < count; ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    const bool compute_only = (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0;
    if (device.computes && !compute_only) continue;
    device.queue_family = i;
    device.computes = true;
    device.timestamp_bits = families[i].timestampValidBits;
    if (compute_only) break;
  }
}

// Returns whether compute pipelines may name their subgroup size.
bool query_later_properties(const InstanceTable& vk, const Extensions& extensions,
                            PhysicalDevice& device) {
  auto all =
      vulkan_struct<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  auto subgroup = vulkan_struct<VkPhysicalDeviceSubgroupProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  auto sizes = vulkan_struct<VkPhysicalDeviceSubgroupSizeControlProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
  auto driver = vulkan_struct<VkPhysicalDeviceDriverProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  auto allocations = vulkan_struct<VkPhysicalDeviceMaintenance3Properties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
  auto buffers = vulkan_struct<VkPhysicalDeviceMaintenance4Properties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES);
  buffers.maxBufferSize = UINT64_MAX;
  chain(all, subgroup);
  chain(all, allocations);
  if (device.info.vulkan_minor >= 3) chain(all, buffers);
  if (extensions.has(kSubgroupSizeExtension)) chain(all, sizes);
  if (extensions.has(kDriverPropertiesExtension)) chain(all, driver);
  vk.vkGetPhysicalDeviceProperties2(device.handle, &all);

  const uint64_t most = std::min(allocations.maxMemoryAllocationSize, buffers.maxBufferSize);
  device.most_allocation_bytes = most - most / 256;  // a driver may round a buffer up
  ocrc_device_info& info = device.info;
  info.subgroup_size = subgroup.subgroupSize;
  info.min_subgroup_size = sizes.minSubgroupSize != 0 ? sizes.minSubgroupSize : info.subgroup_size;
  info.max_subgroup_size = sizes.maxSubgroupSize != 0 ? sizes.maxSubgroupSize : info.subgroup_size;
  std::snprintf(info.driver_name, sizeof(info.driver_name), "%s", driver.driverName);
  if (driver.driverInfo[0] != '\0') {
    std::snprintf(info.driver_version, sizeof(info.driver_version), "%s", driver.driverInfo);
  }
  return (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
}

Status query_matrix_shapes(const InstanceTable& vk, PhysicalDevice& device) {
  constexpr const char* kAction = "list a device's matrix shapes";
  const auto list = vk.vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR;
  if (list == nullptr) return OCRC_OK;
  uint32_t count = 0;
  OCRC_TRY(check(list(device.handle, &count, nullptr), kAction));
  Vector<VkCooperativeMatrixPropertiesKHR> shapes;
  OCRC_TRY(shapes.assign(count, vulkan_struct<VkCooperativeMatrixPropertiesKHR>(
                                    VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR)));
  OCRC_TRY(check(list(device.handle, &count, shapes.data()), kAction));
  const auto accumulates_in = [](const VkCooperativeMatrixPropertiesKHR& shape,
                                 VkComponentTypeKHR type) {
    return shape.scope == VK_SCOPE_SUBGROUP_KHR && shape.AType == VK_COMPONENT_TYPE_FLOAT16_KHR &&
           shape.BType == VK_COMPONENT_TYPE_FLOAT16_KHR && shape.CType == type &&
           shape.ResultType == type && shape.saturatingAccumulation == 0;
  };
  ocrc_device_info& info = device.info;
  for (const VkCooperativeMatrixPropertiesKHR& shape : shapes) {
    const auto is_fp16_twin = [&](const VkCooperativeMatrixPropertiesKHR& other) {
      return accumulates_in(other, VK_COMPONENT_TYPE_FLOAT16_KHR) && other.MSize == shape.MSize &&
             other.NSize == shape.NSize && other.KSize == shape.KSize;
    };
    if (accumulates_in(shape, VK_COMPONENT_TYPE_FLOAT32_KHR) &&
        info.matrix_shape_count < OCRC_MAX_MATRIX_SHAPES) {
      info.matrix_shapes[info.matrix_shape_count++] = {
          shape.MSize, shape.NSize, shape.KSize,
          std::any_of(shapes.begin(), shapes.end(), is_fp16_twin) ? 1U : 0U};
    }
  }
  return OCRC_OK;
}

}  // namespace

Status query_device(const InstanceTable& vk, uint32_t instance_minor, PhysicalDevice& device) {
  query_basics(vk, instance_minor, device);
  choose_queue_family(vk, device);
  Extensions extensions;
  OCRC_TRY(extensions.list(vk, device));
  device.portability_subset = extensions.has(kPortabilitySubsetExtension);
  // The extension builds on one of the instance's, which a later loader has built in.
  device.dispatches_from_base = instance_minor != 0 && extensions.has(kDeviceGroupExtension);
  if (device.info.vulkan_minor == 0) return OCRC_OK;

  const bool names_subgroup_size = query_later_properties(vk, extensions, device);
  auto all = vulkan_struct<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  FeatureStructs has;
  if (extensions.has(kFloat16Extension)) chain(all, has.float16);
  if (extensions.has(kMemoryModelExtension)) chain(all, has.memory_model);
  if (extensions.has(kSubgroupSizeExtension)) chain(all, has.subgroup_size);
  if (extensions.has(kMatrixExtension)) chain(all, has.matrix);
  vk.vkGetPhysicalDeviceFeatures2(device.handle, &all);

  device.info.float16 = has.float16.shaderFloat16;
  device.pins_subgroup_size = names_subgroup_size && has.subgroup_size.subgroupSizeControl != 0 &&
                              has.subgroup_size.computeFullSubgroups != 0;
  device.memory_model_device_scope = has.memory_model.vulkanMemoryModelDeviceScope != 0;
  const bool matrix = has.matrix.cooperativeMatrix != 0 && device.info.float16 != 0 &&
                      has.memory_model.vulkanMemoryModel != 0 && device.pins_subgroup_size;
  return matrix ? query_matrix_shapes(vk, device) : OCRC_OK;
}

}  // namespace ocrc::runtime
