#pragma once

#include "runtime/backends/vulkan/context.h"
#include "runtime/backends/vulkan/driver_cache.h"
#include "runtime/plan/backend.h"

namespace ocrc::runtime {

class VulkanBackend final : public Backend {
 public:
  VulkanBackend(Instance& instance, uint32_t device, const ocrc_engine_options& options);

  [[nodiscard]] fb::Backend kind() const override { return fb::Backend::Vulkan; }
  [[nodiscard]] const ocrc_device_info& info() const override { return physical_.info; }
  [[nodiscard]] Message unmet_needs(const fb::Variant& variant) const override;
  [[nodiscard]] uint32_t usual_calls_in_flight() const override {
    return info().type == OCRC_DEVICE_DISCRETE ? 16 : 8;
  }
  [[nodiscard]] uint64_t most_allocation_bytes() const override {
    return physical_.most_allocation_bytes;
  }

  Status open(const fb::Plan& plan) override;
  [[nodiscard]] Status alive() const override { return shared_.device.alive(); }
  [[nodiscard]] uint64_t allocated_bytes() const override {
    return shared_.device.allocated_bytes();
  }
  [[nodiscard]] uint64_t peak_bytes() const override { return shared_.device.peak_bytes(); }

  Status recall(const char* folder, uint64_t plan_checksum, Span<Variant> variants) override;
  Status remember(Span<Variant> variants) override;
  Status load(const Variant& variant, Span<Program* const> programs) override;
  void unload(const Variant& variant) override { shared_.variants[variant.index()].unload(); }
  Status make_context(const ContextOptions& options, Unique<Context>& context) override;
  Status make_frame(size_t size, Unique<FrameMemory>& frame) override;

 private:
  Instance::Reference instance_;
  const PhysicalDevice& physical_;
  DeviceOptions options_;
  VulkanShared shared_;
  DriverCache cache_;
};

}  // namespace ocrc::runtime
