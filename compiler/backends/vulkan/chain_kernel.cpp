#include <algorithm>
#include <cmath>

#include "compiler/backends/vulkan/chain_tiles.h"
#include "compiler/backends/vulkan/expression_code.h"
#include "compiler/backends/vulkan/families.h"
#include "compiler/backends/vulkan/kernel_parts.h"

namespace ocrc::compiler {
namespace {

// The (k, n) of each element of a weight fragment, in the order that it is stored.
std::vector<std::pair<int, int>> fragment_order(const Target& target) {
  if (!target.matrix_lane_order.empty()) return target.matrix_lane_order;
  std::vector<std::pair<int, int>> column_major;
  for (int n = 0; n < target.matrix->n; ++n) {
    for (int k = 0; k < target.matrix->k; ++k) column_major.emplace_back(k, n);
  }
  return column_major;
}

// As [block][chunk][slide][k tile][n tile][fragment], then zeros for the ring to run on into.
std::vector<uint32_t> stream_order(const Target& target, const Conv& conv, int inputs,
                                   const ProductTile& tile) {
  const int64_t outputs = std::ssize(conv.bias);
  const int padded_inputs = round_up(inputs, kGroupChannels);
  const auto order = fragment_order(target);
  std::vector<uint32_t> stream;
  for_each_position(
      {tile.n_blocks, tile.k_tiles / tile.k_step, tile.slides, tile.k_step, tile.n_step},
      [&](const Ints& at) {
        for (const auto& [own_k, own_n] : order) {
          const int64_t k = (at[1] * tile.k_step + at[3]) * target.matrix->k + own_k;
          const int64_t n = (at[0] * tile.n_step + at[4]) * target.matrix->n + own_n;
          const int64_t tap = k / padded_inputs * tile.slides + at[2];
          const bool exists = tap < conv.window.taps() && k % padded_inputs < inputs && n < outputs;
          stream.push_back(exists ? (tap * inputs + k % padded_inputs) * outputs + n : kPadding);
        }
      });
  stream.resize(stream.size() + order.size() * tile.depth * tile.n_step, kPadding);
  return stream;
}

void write_feed(KernelWriter& writer, const Fusion& fusion, const Window& staged) {
  const Node& first = *fusion.stages[0].node;
  const bool depthwise = fusion.feed && fusion.feed->node != nullptr;
  const bool expression = fusion.feed && fusion.feed->has_epilogue();
  writer.define({{"FEED_DEPTHWISE", depthwise}, {"FEED_EXPRESSION", expression}});
  if (depthwise) {
    write_register_convolution(writer, *fusion.feed->node);
    writer.include("producers/depthwise.glsl");
  } else {
    if (!expression) writer.bind_input(first.inputs[0], "input");
    write_window(writer, staged, writer.tensor(first.inputs[0]), writer.tensor(first.output));
  }
  if (expression) write_epilogue(writer, "feed", *fusion.feed);
}

// Whether its result can be too large for FP16 where its argument is not.
bool may_enlarge(const Expression& activation) {
  using enum Function;
  constexpr std::array kBounded{kRead,    kAbs,  kErf,  kGelu, kHardSwish,
                                kSigmoid, kSilu, kTanh, kMin,  kMax};
  return !std::ranges::all_of(activation.terms, [&](const Term& term) {
    return term.is_scalar() ? std::abs(term.values[0]) < kLargestHalf
                            : std::ranges::count(kBounded, term.function) > 0;
  });
}

// `activation` is applied as the results leave the accumulators.
void write_product(KernelWriter& writer, const Fusion& fusion, const ChainTile& tile, size_t index,
                   const Expression& activation) {
  const std::string name = std::array{"first", "second", "third"}.at(index);
  const Node& node = *fusion.stages[index].node;
  const Conv& conv = *node.as<Conv>();
  const ProductTile& product = tile.products[index];
  const bool activated = activation.terms.size() > 1;
  const bool last = index + 1 == fusion.stages.size();
  // The first product's sums are exact, so an activation may rightly drop an infinity; one that it
  // keeps makes the later sums NaN. An overflow that became 65504 shows only where it arises.
  const bool ieee = writer.target().ieee_half;
  const bool watched = ieee ? activated && index > 0 : activated || !last;
  const int padded_outputs = product.n_blocks * product.n_step * writer.target().matrix->n;
  write_half_activation(writer, name + "_activate", activation);
  writer.instantiate(
      "parts/product.glsl", name,
      {{"K_TILES", product.k_tiles},
       {"SLIDES", product.slides},
       {"K_STEP", product.k_step},
       {"N_STEP", product.n_step},
       {"SPLIT_M", product.split_m},
       {"SPLIT_N", product.split_n},
       {"DEPTH", product.depth},
       {"IN_STRIDE", product.in_stride},
       {"OUT_AT", product.out_at},
       {"OUT_STRIDE", product.out_stride},
       {"RESIDUAL_STRIDE", last && fusion.residual ? tile.products[0].in_stride : 0},
       {"ACTIVATED", activated},
       {"WATCHED", watched},
       {"RESULT_WATCHED", !ieee && !last && may_enlarge(activation)},
       {"BIAS", writer.add_floats(conv.bias, padded_outputs)},
       {"WEIGHTS", writer.add_weights(conv.weights,
                                      stream_order(writer.target(), conv,
                                                   writer.tensor(node.inputs[0]).channels, product),
                                      true)}});
}

}  // namespace

Kernel chain_kernel(KernelWriter writer, const Fusion& fusion) {
  const Target& target = writer.target();
  const MatrixShape matrix = *target.matrix;
  const ChainTile tile = select_tile(writer, fusion, chain_tiles(writer.graph(), fusion, target));
  const ProductTile& first = tile.products.front();
  const ProductTile& last = tile.products.back();
  const int threads = tile.subgroups * target.subgroup_size;
  Window staged = fusion.stages[0].node->as<Conv>()->window;
  staged.size[1] /= tile.slides;
  const int slide_pad = tile.slides > 1 ? std::exchange(staged.pad[1], 0) : 0;
  writer.kernel().uses_matrix = true;
  writer.kernel().shared_bytes = tile.shared_words * kWordBytes;
  writer.define({{"MATRIX_M", matrix.m},
                 {"MATRIX_N", matrix.n},
                 {"MATRIX_K", matrix.k},
                 {"KNOWN_LANE_ORDER", !target.matrix_lane_order.empty()},
                 {"HALF_ACCUMULATOR", target.half_accumulator},
                 {"EXCHANGE_AT", tile.exchange_at},
                 {"SUBGROUP_SIZE", target.subgroup_size},
                 {"SUBGROUPS", tile.subgroups},
                 {"UNROLLED", tile.unrolled},
                 {"SHARED_WORDS", tile.shared_words},
                 {"PRODUCTS", static_cast<int>(tile.products.size())},
                 {"STEPS", tile.steps},
                 {"CHUNKS", tile.chunks()},
                 {"CHUNK_GROUPS", first.k_step * matrix.k / kGroupChannels},
                 {"PIECE_GROUPS", tile.piece_groups},
                 {"STAGED_PIXELS", tile.staged_pixels()},
                 {"SLIDE_PAD", slide_pad},
                 {"CHUNK_STRIDE", first.in_stride},
                 {"HIDDEN_AT", first.out_at},
                 {"RESULT_AT", last.out_at},
                 {"RESULT_STRIDE", last.out_stride}});
  write_tile_walk(writer, fusion,
                  {tile.run, tile.pixels / tile.run, fusion.feed && fusion.feed->node != nullptr,
                   last.n_step * matrix.n / kGroupChannels, tile.blocks, threads,
                   std::max(slide_pad, tile.slides - 1 - slide_pad)});
  write_feed(writer, fusion, staged);
  writer.include("parts/matrix.glsl");

  Stage rest;
  for (size_t i = 0; i < fusion.stages.size(); ++i) {
    rest = fusion.stages[i];
    Expression activation = read_only(rest.value());
    if (rest.epilogue.is_activation() && writer.tensor(rest.result).half) {
      std::swap(activation, rest.epilogue);
    }
    write_product(writer, fusion, tile, i, activation);
  }
  write_finish(writer, rest, fusion.stores, true);
  return std::move(writer).finish("chain", threads);
}

}  // namespace ocrc::compiler
