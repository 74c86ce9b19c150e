#include "runtime/backends/cpu/shapes.h"

namespace ocrc::runtime::cpu {

const fb::CpuWindow* window_of(const fb::CpuOperation& operation) {
  if (const auto* product = operation.kernel_as_CpuProduct()) return product->window();
  if (const auto* depthwise = operation.kernel_as_CpuDepthwise()) return depthwise->window();
  const auto* pool = operation.kernel_as_CpuPool();
  return pool != nullptr ? pool->window() : nullptr;
}

ProductShape shape_of(const fb::CpuOperation& convolution) {
  const fb::CpuWindow& window = *window_of(convolution);
  int inputs = 0;
  for (const fb::CpuTensor* piece : *convolution.inputs())
    inputs = padded(inputs) + static_cast<int>(piece->channels());
  return {static_cast<int>(window.rows().size() * window.columns().size()),
          convolution.kernel_as_CpuProduct() != nullptr ? inputs : 1,
          static_cast<int>(convolution.output()->channels())};
}

}  // namespace ocrc::runtime::cpu
