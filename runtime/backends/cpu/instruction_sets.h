#pragma once

#include "runtime/backends/cpu/task.h"
#include "runtime/base/status.h"

namespace ocrc::runtime::cpu {

struct InstructionSet {
  const char* name;
  const Kernels* kernels;
  bool (*is_present)();
};

// The best that this CPU has, or the one that the variable OCRC_CPU_ISA names.
Status choose_instruction_set(const InstructionSet*& chosen);
const InstructionSet& instruction_set_named(const char* name);

// The maker's name for this CPU, where it tells one.
void name_cpu(char (&name)[256]);

// While it lives, this thread rounds to nearest and flushes subnormals, which some CPUs are slow
// on. So results do not depend on which thread computes them, nor on a host program's settings.
class FloatMode {
 public:
  FloatMode();
  ~FloatMode();
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

 private:
  uint64_t saved_ = 0;
};

}  // namespace ocrc::runtime::cpu
