// The optional Vulkan features that kernels use: one list, for asking and for enabling.
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/vulkan.h"

namespace ocrc::runtime {

// An extension, which is part of Vulkan itself from version 1.`core_minor`.
struct Extension {
  const char* name;
  uint32_t core_minor;
};

constexpr uint32_t kNeverCore = UINT32_MAX;
constexpr Extension kFloat16Extension = {VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, 2};
constexpr Extension kMemoryModelExtension = {VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME, 2};
constexpr Extension kSubgroupSizeExtension = {VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, 3};
constexpr Extension kMatrixExtension = {VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME, kNeverCore};
constexpr Extension kDriverPropertiesExtension = {VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, 2};
constexpr Extension kStatisticsExtension = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                                            kNeverCore};
constexpr Extension kDeviceGroupExtension = {VK_KHR_DEVICE_GROUP_EXTENSION_NAME, 1};
constexpr Extension kPortabilitySubsetExtension = {"VK_KHR_portability_subset", kNeverCore};

struct FeatureStructs {
  FeatureStructs() {
    float16.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES;
    memory_model.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES;
    subgroup_size.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES;
    matrix.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR;
    maintenance4.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES;
    statistics.sType =
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR;
  }

  VkPhysicalDeviceShaderFloat16Int8Features float16{};
  VkPhysicalDeviceVulkanMemoryModelFeatures memory_model{};
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroup_size{};
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrix{};
  VkPhysicalDeviceMaintenance4Features maintenance4{};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{};
};

// What a device is opened with.
struct Features {
  bool float16 = false;
  bool matrix = false;
  bool pinned_subgroups = false;
  bool spirv_1_6 = false;
  bool statistics = false;  // the driver keeps its figures for each pipeline
};

}  // namespace ocrc::runtime
