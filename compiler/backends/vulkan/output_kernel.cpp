#include "compiler/backends/vulkan/families.h"
#include "compiler/backends/vulkan/kernel_parts.h"

namespace ocrc::compiler {

Kernel output_kernel(KernelWriter writer, const Fusion& fusion) {
  const Output& output = *fusion.sink->as<Output>();
  const int threads = writer.target().workgroup_size;
  writer.bind_input(fusion.result(), "input");
  writer.bind({fb::Space::Port, writer.storage().port_of(*fusion.sink), true}, "float port[]");
  writer.define({{"ITEM_ELEMENTS", product(output.shape)}});
  write_locate(writer, output.map);
  writer.kernel().grid_x = batch_extent(product(output.shape), threads);
  return std::move(writer).finish("output", threads);
}

}  // namespace ocrc::compiler
