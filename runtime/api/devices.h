// This machine's devices: Vulkan's, then the CPU; and the choice of one for a plan.
#pragma once

#include <cstdint>

#include "runtime/plan/backend.h"

#if OCRC_WITH_VULKAN
#include "runtime/backends/vulkan/instance.h"
#endif

namespace ocrc::runtime {

class DeviceList {
 public:
  // A machine with no Vulkan still has the CPU.
  Status create();

  [[nodiscard]] uint32_t count() const { return vulkan_count_ + OCRC_WITH_CPU; }
  // Null past the end. Also takes OCRC_CPU_INDEX.
  [[nodiscard]] const ocrc_device_info* get(uint32_t index) const;
  // The one that the variable OCRC_DEVICE names; or else the best GPU, or the CPU.
  [[nodiscard]] uint32_t default_index() const { return default_; }

  Status make_backend(uint32_t index, const ocrc_engine_options& options,
                      Unique<Backend>& backend) const;
  // As the options ask, or else the best for the plan. Only that one `may_give_way` to the CPU.
  Status choose_backend(const fb::Plan& plan, const ocrc_engine_options& options,
                        Unique<Backend>& backend, bool& may_give_way) const;

#if OCRC_WITH_VULKAN
  // Null without Vulkan.
  [[nodiscard]] Instance* instance() const { return instance_.get(); }
#endif

 private:
  Status list_vulkan();
  Status refuse_device(Status status) const;

#if OCRC_WITH_VULKAN
  Instance::Reference instance_;
#endif
  uint32_t vulkan_count_ = 0;
  uint32_t best_vulkan_ = 0;
  Status vulkan_status_ = OCRC_OK;
  Message vulkan_fault_;
  ocrc_device_info cpu_{};
  uint32_t default_ = 0;
  bool default_is_named_ = false;
};

// Whether the CPU is the device whatever Vulkan has, so that Vulkan need not start.
bool needs_only_cpu(const fb::Plan& plan, const ocrc_engine_options& options);
// `index` is its place in the list, if there is one.
Status make_cpu_backend(uint32_t index, const ocrc_engine_options& options,
                        Unique<Backend>& backend);

}  // namespace ocrc::runtime

struct ocrc_devices : ocrc::runtime::DeviceList {};
