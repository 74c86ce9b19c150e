// What the layer can do. Each behaviour is switched on by an environment variable, and is given
// that variable's value. README.md describes the values.
#pragma once

#include <string>
#include <vector>

#include "tests/layer/calls.h"

namespace ocrc::layer {

void report_matrix_shapes(const std::string& shapes, InstanceCalls& calls);
void report_vulkan_1_0(const std::string& extensions, InstanceCalls& calls);
void hide_float16(const std::string& value, InstanceCalls& calls);
void report_vendor_id(const std::string& id, InstanceCalls& calls);
void report_device_name(const std::string& name, InstanceCalls& calls);
void report_memory(const std::string& name, InstanceCalls& calls);
void enforce_memory(const std::string& name, DeviceCalls& calls);
void report_storage_buffers(const std::string& count, InstanceCalls& calls);
void report_allocation_limit(const std::string& bytes, InstanceCalls& calls);
void enforce_allocation_limit(const std::string& bytes, DeviceCalls& calls);
void add_watchdog(const std::string& times, DeviceCalls& calls);
void add_half_quirks(const std::string& names, DeviceCalls& calls);
void refuse_pipelines(const std::string& numbers, DeviceCalls& calls);
void miscompile_kernels(const std::string& numbers, DeviceCalls& calls);
void miscompile_equality(const std::string& value, DeviceCalls& calls);
void drop_submits(const std::string& path, DeviceCalls& calls);
void hang_while(const std::string& path, DeviceCalls& calls);
void stall_while(const std::string& path, DeviceCalls& calls);
void lose_devices(const std::string& path, DeviceCalls& calls);
void refuse_devices_while(const std::string& path, InstanceCalls& calls);
void log_calls(const std::string& path, DeviceCalls& calls);

struct Behaviour {
  const char* variable;
  void (*change_instance)(const std::string& value, InstanceCalls& calls) = nullptr;
  void (*change_device)(const std::string& value, DeviceCalls& calls) = nullptr;
};

// A call meets the last row first.
inline constexpr Behaviour kBehaviours[] = {
    {"OCRC_LAYER_WATCHDOG", nullptr, add_watchdog},
    {"OCRC_LAYER_MATRIX_SHAPES", report_matrix_shapes},
    {"OCRC_LAYER_VULKAN_1_0", report_vulkan_1_0},
    {"OCRC_LAYER_NO_FLOAT16", hide_float16},
    {"OCRC_LAYER_VENDOR_ID", report_vendor_id},
    {"OCRC_LAYER_DEVICE_NAME", report_device_name},
    {"OCRC_LAYER_MEMORY", report_memory, enforce_memory},
    {"OCRC_LAYER_STORAGE_BUFFERS", report_storage_buffers},
    {"OCRC_LAYER_MOST_ALLOCATION", report_allocation_limit, enforce_allocation_limit},
    {"OCRC_LAYER_HALF", nullptr, add_half_quirks},
    {"OCRC_LAYER_REFUSED_PIPELINES", nullptr, refuse_pipelines},
    {"OCRC_LAYER_WRONG_KERNELS", nullptr, miscompile_kernels},
    {"OCRC_LAYER_WRONG_EQUALITY", nullptr, miscompile_equality},
    {"OCRC_LAYER_GLITCHES", nullptr, drop_submits},
    {"OCRC_LAYER_HANG_WHILE", nullptr, hang_while},
    {"OCRC_LAYER_LOSSES", nullptr, lose_devices},
    {"OCRC_LAYER_STALL_WHILE", nullptr, stall_while},
    {"OCRC_LAYER_ABSENT_WHILE", refuse_devices_while},
    {"OCRC_LAYER_CALL_LOG", nullptr, log_calls},
};

// The parts of a value between its commas.
std::vector<std::string> split_at_commas(const std::string& value);

}  // namespace ocrc::layer
