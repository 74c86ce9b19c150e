#include "runtime/api/devices.h"

#include <cstdlib>
#include <cstring>

#if OCRC_WITH_CPU
#include "runtime/backends/cpu/backend.h"
#endif
#if OCRC_WITH_VULKAN
#include "runtime/backends/vulkan/backend.h"
#endif

namespace ocrc::runtime {
namespace {

const char* named_default() {
  const char* named = std::getenv("OCRC_DEVICE");
  return named != nullptr ? named : "";
}

// kNone if it is no index.
uint32_t index_in(const char* text) {
  if (std::strcmp(text, "cpu") == 0) return OCRC_CPU_INDEX;
  char* end = nullptr;
  const unsigned long index = std::strtoul(text, &end, 10);
  return *text >= '0' && *text <= '9' && *end == '\0' && index < OCRC_CPU_INDEX
             ? static_cast<uint32_t>(index)
             : kNone;
}

bool runs_on_cpu(const fb::Plan& plan) {
  return OCRC_WITH_CPU && has_variant_for(plan, fb::Backend::Cpu);
}

template <typename Kind, typename... Arguments>
Status make_as(Unique<Backend>& backend, Arguments&&... arguments) {
  Unique<Kind> made;
  OCRC_TRY(make(made, std::forward<Arguments>(arguments)...));
  backend = std::move(made);
  return OCRC_OK;
}

}  // namespace

bool needs_only_cpu(const fb::Plan& plan, const ocrc_engine_options& options) {
  if (options.device != 0) return options.device == OCRC_CPU;
  if (*named_default() != '\0') return index_in(named_default()) == OCRC_CPU_INDEX;
  return !has_variant_for(plan, fb::Backend::Vulkan);
}

Status make_cpu_backend([[maybe_unused]] uint32_t index,
                        [[maybe_unused]] const ocrc_engine_options& options,
                        [[maybe_unused]] Unique<Backend>& backend) {
#if OCRC_WITH_CPU
  ocrc_device_info info{};
  OCRC_TRY(cpu::describe_cpu(index, info));
  return make_as<cpu::CpuBackend>(backend, info, options);
#else
  return fail(OCRC_NO_DEVICE,
              "this runtime was built without the CPU back end. Use a Vulkan device.");
#endif
}

Status DeviceList::list_vulkan() {
#if OCRC_WITH_VULKAN
  OCRC_TRY(Instance::create(instance_));
  vulkan_count_ = static_cast<uint32_t>(instance_->devices().size());
  best_vulkan_ = instance_->best_device().info.index;
  const bool cpu_first = OCRC_WITH_CPU && instance_->best_device().yields_to_cpu;
  default_ = cpu_first ? vulkan_count_ : best_vulkan_;
  return OCRC_OK;
#else
  return fail(OCRC_NO_VULKAN, "this runtime was built without Vulkan.");
#endif
}

Status DeviceList::create() {
  vulkan_status_ = list_vulkan();
  if (vulkan_status_ != OCRC_OK) {
    if (!OCRC_WITH_CPU || vulkan_status_ == OCRC_OUT_OF_MEMORY) return vulkan_status_;
    vulkan_fault_.append("%s", last_error());
  }
#if OCRC_WITH_CPU
  OCRC_TRY(cpu::describe_cpu(vulkan_count_, cpu_));
#endif
  const char* named = named_default();
  default_is_named_ = *named != '\0';
  if (!default_is_named_) return OCRC_OK;
  if (const ocrc_device_info* device = get(index_in(named))) {
    default_ = device->index;
    return OCRC_OK;
  }
  return refuse_device(fail(
      OCRC_INVALID_ARGUMENT,
      "OCRC_DEVICE is \"%.40s\", which names no device. Unset it, or give one of these numbers:",
      named));
}

Status DeviceList::refuse_device(Status status) const {
  for (uint32_t i = 0; i < count(); ++i) extend_error("\n  %u: %s", i, get(i)->name);
  return status;
}

const ocrc_device_info* DeviceList::get(uint32_t index) const {
#if OCRC_WITH_VULKAN
  if (index < vulkan_count_) return &instance_->devices()[index].info;
#endif
  return OCRC_WITH_CPU && (index == vulkan_count_ || index == OCRC_CPU_INDEX) ? &cpu_ : nullptr;
}

Status DeviceList::make_backend(uint32_t index, const ocrc_engine_options& options,
                                Unique<Backend>& backend) const {
  if (get(index) == nullptr) {
    return refuse_device(fail(OCRC_NO_DEVICE, "there is no device %u. Choose from:", index));
  }
#if OCRC_WITH_VULKAN
  if (index < vulkan_count_) return make_as<VulkanBackend>(backend, *instance_, index, options);
#endif
  return make_cpu_backend(vulkan_count_, options, backend);
}

Status DeviceList::choose_backend(const fb::Plan& plan, const ocrc_engine_options& options,
                                  Unique<Backend>& backend, bool& may_give_way) const {
  if (options.device == 0 && !has_variant_for(plan, fb::Backend::Vulkan) && runs_on_cpu(plan)) {
    may_give_way = false;
    return make_cpu_backend(vulkan_count_, options, backend);
  }
  const uint32_t index = options.device != 0 ? options.device - 1 : default_;
  may_give_way =
      options.device == 0 && !default_is_named_ && index < vulkan_count_ && runs_on_cpu(plan);
  if (index != vulkan_count_ || index != default_ || default_is_named_ || runs_on_cpu(plan))
    return make_backend(index, options, backend);
  // The CPU is the default, but this plan has nothing for it. A slower device will do.
  if (vulkan_count_ != 0) return make_backend(best_vulkan_, options, backend);
  return fail(vulkan_status_, "%s Or compile the plan with `--target cpu`, which needs no Vulkan.",
              vulkan_fault_.text());
}

}  // namespace ocrc::runtime
