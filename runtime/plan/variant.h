// A variant and its programs, as one device can run them.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

class Variant;

// A failure at an earlier start is only a doubt, since its cause may have passed.
enum class Verdict : uint8_t { kUntested, kPassed, kFailed, kDoubted };

struct Program {
  const fb::Program* spec = nullptr;
  const Variant* variant = nullptr;
  uint32_t id = 0;                       // among all programs of the plan
  uint32_t max_cells = 0;                // in one run, on this device
  uint64_t bytes_per_cell = 0;           // the arena's, or the ports' where they are larger
  Verdict verdict = Verdict::kUntested;  // of its self-test
  std::atomic<bool> ready{false};        // compiled and tested

  [[nodiscard]] const char* name() const { return spec->name()->c_str(); }
  // Fails if one run cannot take this many cells.
  [[nodiscard]] Status admit(uint64_t cells) const;
};

// Of the first `variants` variants together: the limit of their Program::id.
uint32_t program_count(const fb::Plan& plan, uint32_t variants = UINT32_MAX);

class Variant {
 public:
  Status describe(const fb::Plan& plan, uint32_t index, const ocrc_device_info& device);

  [[nodiscard]] const fb::Plan& plan() const { return *plan_; }
  [[nodiscard]] const fb::Variant& spec() const { return *spec_; }
  [[nodiscard]] uint32_t index() const { return index_; }
  [[nodiscard]] const char* name() const { return spec_->target()->c_str(); }
  [[nodiscard]] Span<Program> programs() const { return programs_; }
  // Null when there is none.
  [[nodiscard]] Program* program(const char* name) const;

 private:
  const fb::Plan* plan_ = nullptr;
  const fb::Variant* spec_ = nullptr;
  uint32_t index_ = 0;
  Array<Program> programs_;
};

}  // namespace ocrc::runtime
