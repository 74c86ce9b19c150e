// The ways to fit a chain of matrix products into a workgroup.
#pragma once

#include <string>
#include <vector>

#include "compiler/schedule/fusion.h"

namespace ocrc::compiler {

// Sizes count matrix tiles, and places count 16-byte words of shared memory.
// kernels/parts/product.glsl says how each is used.
struct ProductTile {
  int k_tiles = 0;
  int k_step = 0;
  int n_step = 0;
  int n_blocks = 1;
  int slides = 1;
  int split_m = 1;
  int split_n = 1;
  int depth = 1;
  int in_stride = 0;
  int out_at = 0;
  int out_stride = 0;
};

struct ChainTile {
  int pixels = 0;
  int subgroups = 0;
  int run = 1;
  int steps = 1;   // blocks of the first product's outputs that one workgroup computes
  int blocks = 1;  // workgroups that share a tile of pixels
  int slides = 1;  // the columns of the first window, if they come from sliding along the tile
  bool unrolled = false;  // along k
  int piece_groups = 0;   // see kernels/parts/stage_input.glsl
  int exchange_at = 0;    // see kernels/parts/matrix.glsl
  int shared_words = 0;
  std::vector<ProductTile> products;
  double cost = 0;

  [[nodiscard]] int chunks() const { return products[0].k_tiles / products[0].k_step; }
  [[nodiscard]] int staged_pixels() const { return pixels + slides - 1; }
  [[nodiscard]] std::string name() const;
};

// Empty when the chain cannot run as one kernel on this target.
std::vector<ChainTile> chain_tiles(const Graph& graph, const Fusion& fusion, const Target& target);

}  // namespace ocrc::compiler
