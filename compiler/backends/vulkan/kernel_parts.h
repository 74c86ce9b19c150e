// The pieces of source that more than one kernel family needs.
#pragma once

#include <string>

#include "compiler/backends/vulkan/kernel_writer.h"
#include "compiler/backends/vulkan/tiles.h"

namespace ocrc::compiler {

// For kernels/parts/window.glsl. Binds nothing.
void write_window(KernelWriter& writer, const Window& window, const Tensor& input,
                  const Tensor& output);

// For producers/conv.glsl and producers/depthwise.glsl: the input, the window and the weights.
// Returns true when the sums are FP16.
bool write_register_convolution(KernelWriter& writer, const Node& node);

// uvec3 locate(uint index), from a flat index to a row, a column and a channel.
void write_locate(KernelWriter& writer, const IndexMap& map);

// For kernels/parts/finish.glsl.
void write_finish(KernelWriter& writer, const Stage& stage, bool stores, bool half_sums);

struct TileWalk {
  int run = 1;
  int runs = 1;
  bool down_columns = false;
  int groups = 1;  // in one sweep
  int blocks = 1;
  int threads = 1;
  int gap = 0;  // pixels that are walked after each row, and are not there
};

// For kernels/parts/tile.glsl and the sweep that ends a tile: sets the grid and binds the sink.
void write_tile_walk(KernelWriter& writer, const Fusion& fusion, const TileWalk& walk);

// What kernels/parts/slots.glsl takes.
constexpr int slots_shared_bytes(int threads) { return 2 * threads * kWordBytes; }

// Chooses among `tiles`, and notes the choice and its rivals in the kernel.
template <typename Tile>
Tile select_tile(KernelWriter& writer, const Fusion& fusion, std::vector<Tile> tiles) {
  constexpr size_t kMostRivals = 1500;
  Kernel& kernel = writer.kernel();
  kernel.tuning_key = tuning_key(writer.graph(), fusion);
  Tile tile = choose_tile(tiles, writer.target(), kernel.tuning_key);
  kernel.tile = tile.name();
  std::ranges::stable_sort(tiles, {}, &Tile::cost);
  tiles.resize(std::min(tiles.size(), kMostRivals));
  for (const Tile& rival : tiles) kernel.other_tiles.push_back(rival.name());
  return tile;
}

}  // namespace ocrc::compiler
