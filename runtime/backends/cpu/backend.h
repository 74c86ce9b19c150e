#pragma once

#include "runtime/backends/cpu/context.h"
#include "runtime/plan/backend.h"

namespace ocrc::runtime::cpu {

Status describe_cpu(uint32_t index, ocrc_device_info& info);

class CpuBackend final : public Backend {
 public:
  CpuBackend(const ocrc_device_info& info, const ocrc_engine_options& options);

  [[nodiscard]] fb::Backend kind() const override { return fb::Backend::Cpu; }
  [[nodiscard]] const ocrc_device_info& info() const override { return info_; }
  [[nodiscard]] Message unmet_needs(const fb::Variant& /*variant*/) const override { return {}; }
  [[nodiscard]] uint32_t usual_calls_in_flight() const override { return info_.cpu_threads; }

  Status open(const fb::Plan& plan) override;
  [[nodiscard]] uint64_t allocated_bytes() const override { return shared_.tally.bytes; }
  [[nodiscard]] uint64_t peak_bytes() const override { return shared_.tally.peak; }

  Status load(const Variant& variant, Span<Program* const> programs) override;
  void unload(const Variant& variant) override;
  Status make_context(const ContextOptions& options, Unique<Context>& context) override;
  Status make_frame(size_t size, Unique<FrameMemory>& frame) override;

 private:
  ocrc_device_info info_;
  CpuShared shared_;
};

}  // namespace ocrc::runtime::cpu
