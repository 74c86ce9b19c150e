// Miscompiles kernels.
#include "tests/layer/chosen_calls.h"
#include "tests/layer/spirv_editor.h"

namespace ocrc::layer {
namespace {

Words with_op_replaced(std::span<const uint32_t> module, Op right, Op wrong) {
  SpirvEditor editor(module);
  for (Instruction& instruction : editor.take_code()) {
    if (instruction.op == right) instruction.op = wrong;
    editor.put(std::move(instruction));
  }
  return editor.module();
}

}  // namespace

void miscompile_kernels(const std::string& numbers, DeviceCalls& calls) {
  rewrite_kernels(calls, [wrong = ChosenCalls(numbers)](std::span<const uint32_t> module) {
    return with_op_replaced(module, Op::kFAdd, wrong.includes_next() ? Op::kFSub : Op::kFAdd);
  });
}

void miscompile_equality(const std::string& /*value*/, DeviceCalls& calls) {
  rewrite_kernels(calls, [](std::span<const uint32_t> module) {
    return with_op_replaced(module, Op::kFOrdEqual, Op::kFOrdLessThanEqual);
  });
}

}  // namespace ocrc::layer
