// Compiled once for each instruction set; see ../backend.cmake.
#include "runtime/backends/cpu/kernels/pictures.h"
#include "runtime/backends/cpu/kernels/product.h"
#include "runtime/backends/cpu/kernels/recurrence.h"
#include "runtime/backends/cpu/kernels/reductions.h"
#include "runtime/backends/cpu/kernels/weights.h"
#include "runtime/backends/cpu/kernels/windows.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {
namespace {

void run(const Task& task) {
  const fb::CpuOperation& spec = task.spec();
  switch (spec.kernel_type()) {
    case fb::CpuKernel::CpuProduct:
      return product(task, *spec.kernel_as_CpuProduct());
    case fb::CpuKernel::CpuClassify:
      return classify(task);
    case fb::CpuKernel::CpuMap:
      return map(task);
    case fb::CpuKernel::CpuRecurrence:
      return recurrence(task, *spec.kernel_as_CpuRecurrence());
    case fb::CpuKernel::CpuDepthwise:
      depthwise(task, *spec.kernel_as_CpuDepthwise());
      break;
    case fb::CpuKernel::CpuPool:
      pool(task, *spec.kernel_as_CpuPool());
      break;
    case fb::CpuKernel::CpuRowSums:
      row_sums(task);
      break;
    case fb::CpuKernel::CpuMean:
      mean(task, *spec.kernel_as_CpuMean());
      break;
    case fb::CpuKernel::CpuAcrossChannels:
      across_channels(task, *spec.kernel_as_CpuAcrossChannels());
      break;
    case fb::CpuKernel::CpuAttention:
      attention(task, *spec.kernel_as_CpuAttention());
      break;
    case fb::CpuKernel::CpuMatMul:
      matmul(task);
      break;
    case fb::CpuKernel::CpuSample:
      sample(task, *spec.kernel_as_CpuSample());
      break;
    case fb::CpuKernel::CpuExpression:
      break;
    default:
      spec.kernel_type() <= fb::CpuKernel::CpuCopy ? gather(task) : choose(task);
  }
  if (task.output.base != nullptr) finish(task, 0, task.pixels());
}

}  // namespace

extern const Kernels kKernels;
const Kernels kKernels = {
    {FloatOperands::kInWord, SixteenBitOperands::kInWord, EightBitOperands::kInWord}, prepare, run};

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
