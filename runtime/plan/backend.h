// A device that runs a plan's variants of one kind. It outlives its contexts.
#pragma once

#include <cstdint>

#include "runtime/plan/context.h"

namespace ocrc::runtime {

class Backend {
 public:
  virtual ~Backend() = default;

  // These five need no open device.
  [[nodiscard]] virtual fb::Backend kind() const = 0;
  [[nodiscard]] virtual const ocrc_device_info& info() const = 0;
  // What a variant of its kind needs and the device lacks, as a list in words; empty when it fits.
  [[nodiscard]] virtual Message unmet_needs(const fb::Variant& variant) const = 0;
  [[nodiscard]] virtual uint32_t usual_calls_in_flight() const = 0;
  [[nodiscard]] virtual uint64_t most_allocation_bytes() const { return UINT64_MAX; }

  // For all of the plan's variants that fit. Runs none of its code.
  virtual Status open(const fb::Plan& plan) = 0;
  // Fails for good after a time-out or the loss of the device.
  [[nodiscard]] virtual Status alive() const { return OCRC_OK; }
  [[nodiscard]] virtual uint64_t allocated_bytes() const = 0;
  [[nodiscard]] virtual uint64_t peak_bytes() const = 0;

  // What may be kept between runs, in a folder that may be null: compiled kernels, and the
  // verdicts of programs, which `recall` sets and `remember` takes.
  virtual Status recall(const char* /*folder*/, uint64_t /*plan_checksum*/,
                        Span<Variant> /*variants*/) {
    return OCRC_OK;
  }
  virtual Status remember(Span<Variant> /*variants*/) { return OCRC_OK; }

  // Makes some programs of a variant ready to run. The caller keeps two from doing this at once.
  virtual Status load(const Variant& variant, Span<Program* const> programs) = 0;
  virtual void unload(const Variant& variant) = 0;

  virtual Status make_context(const ContextOptions& options, Unique<Context>& context) = 0;
  // Sets its `bytes`. Any thread may call it.
  virtual Status make_frame(size_t size, Unique<FrameMemory>& frame) = 0;
};

}  // namespace ocrc::runtime
