// A program on its way into a plan: kernels, and the buffers and ports that they use.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/graph.h"
#include "schemas/plan_generated.h"

namespace ocrc::compiler {

// The unit of kernels' loads, and of offsets into their weights.
constexpr int kWordBytes = 16;

// Every kernel starts with the geometry, which is a uniform buffer, and three storage buffers: the
// granule table, the status word and its weights.
constexpr size_t kStandardBindings = 4;
constexpr size_t kStandardBuffers = 3;

// What a size is proportional to, for a `dim` of one item.
inline fb::Per per_batch(Dim dim) {
  return dim.cross ? fb::Per::Cell : dim.ragged ? fb::Per::Granule : fb::Per::Item;
}

// Of one item.
inline fb::Dimension dimension_of(Dim dim) {
  using enum fb::Per;
  return {static_cast<uint32_t>(dim.count),
          dim.ragged ? (dim.cross ? Cell : Granule) : (dim.cross ? Cross : One)};
}

// ceil(dim / divisor), with `dim` summed over the batch.
inline fb::Extent batch_extent(Dim dim, int divisor = 1) {
  return {static_cast<uint32_t>(dim.count), per_batch(dim), static_cast<uint32_t>(divisor)};
}

struct Port {
  std::string name;
  bool output = false;
  fb::Element element = fb::Element::F32;
  Dim bytes;  // of one item
  Shape shape{};
  const Node* node = nullptr;
};

struct BufferUse {
  fb::Space space = fb::Space::Arena;
  int index = 0;  // of a buffer in the arena, or of a port
  bool written = false;
  fb::Descriptor descriptor = fb::Descriptor::Storage;
};

// In an order of a matrix's elements: a zero, which pads them.
constexpr uint32_t kPadding = 0x80000000;

// A convolution's weights in the order that a kernel reads them.
struct Arrangement {
  size_t offset = 0;  // it stands before this byte of Kernel::constants
  const std::vector<float>* matrix = nullptr;
  bool half = false;
  std::vector<uint32_t> order;  // fills whole words
};

struct Kernel {
  std::string family;  // its file in kernels/
  std::string label;
  std::string source;
  std::vector<BufferUse> buffers;  // after the four standard bindings
  // Its weights binding holds these two.
  std::vector<uint8_t> constants;
  std::vector<Arrangement> arrangements;
  size_t weight_bytes = 0;
  fb::Descriptor weights_descriptor = fb::Descriptor::Storage;
  fb::Extent grid_x;
  fb::Extent grid_y{1, fb::Per::One, 1};
  int threads = 0;
  int shared_bytes = 0;
  bool uses_half = false;
  bool uses_matrix = false;

  double flops_per_cell = 0;
  double bytes_per_cell = 0;
  std::string tuning_key;
  std::string tile;
  std::vector<std::string> other_tiles;  // the most promising first
  int level = 0;
  int section = 0;  // of the graph
  int fusion = -1;  // the index of the fusion that it computes

  [[nodiscard]] size_t storage_buffers() const { return kStandardBuffers + buffers.size(); }
};

}  // namespace ocrc::compiler
