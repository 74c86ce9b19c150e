#include "compiler/backends/vulkan/chain_tiles.h"

#include <cmath>
#include <numeric>
#include <set>

#include "compiler/backends/vulkan/tiles.h"
#include "compiler/schedule/kernel.h"

namespace ocrc::compiler {
namespace {

constexpr int kMostFetches = 16;
constexpr int kMostUnrolledProducts = 256;
// Too few for other workgroups to hide a tile's waits, so it may have more subgroups and fetch its
// weights further ahead.
constexpr int kFewPixels = 1024;

int odd_stride(int groups) { return groups | 1; }

int largest_divisor(int value, int limit) {
  int divisor = std::min(value, limit);
  while (value % divisor != 0) --divisor;
  return divisor;
}

// Step sizes that cover `tiles` with at most an eighth to spare.
std::vector<int> steps_covering(int tiles, int most) {
  std::set<int> steps;
  for (int step = 1; step <= std::min(tiles, most); ++step) {
    const bool regular = tiles % step == 0 || (step & (step - 1)) == 0 || step % 6 == 0;
    if (regular && 8 * (round_up(tiles, step) - tiles) <= tiles && 4 * step >= std::min(tiles, 8)) {
      steps.insert(step);
    }
  }
  if (steps.empty()) steps.insert(1);
  return {steps.begin(), steps.end()};
}

class Search {
 public:
  Search(const Graph& graph, const Fusion& fusion, const Target& target, int slides)
      : graph_(&graph),
        fusion_(&fusion),
        target_(&target),
        matrix_(*target.matrix),
        depthwise_(fusion.feed && fusion.feed->node != nullptr ? fusion.feed->node : nullptr),
        slides_(slides) {
    const Tensor& result = graph.tensors[fusion.result()];
    few_pixels_ = !result.pixels().open() && typical_pixels(graph, result) <= kFewPixels;
    const Node& first = *fusion.stages[0].node;
    const int taps = first.as<Conv>()->window.taps() / slides;
    k_tiles_ = ceil_div(taps * graph.tensors[first.inputs[0]].groups() * kGroupChannels, matrix_.k);
    for (const Stage& stage : fusion.stages) {
      n_tiles_.push_back(
          ceil_div(round_up(graph.tensors[stage.result].channels, std::max(matrix_.n, matrix_.k)),
                   matrix_.n));
    }
  }

  std::vector<ChainTile> run() && {
    const bool single = n_tiles_.size() == 1;
    // A depthwise or a residual needs the whole input at once.
    const bool resident = depthwise_ != nullptr || fusion_->residual;
    const std::vector<int> k_steps =
        resident ? std::vector{k_tiles_} : steps_covering(k_tiles_, 384 / matrix_.k);
    const std::vector<int> runs =
        depthwise_ != nullptr ? depthwise_runs(*depthwise_, graph_->tensors[fusion_->result()])
                              : std::vector{1};
    for (const int n_step : steps_covering(n_tiles_[0], 384 / matrix_.n)) {
      const int n_blocks = ceil_div(n_tiles_[0], n_step);
      std::vector<int> step_counts{single && depthwise_ == nullptr ? 1 : n_blocks};
      if (fusion_->classifies() && single) {
        step_counts = {ceil_div(n_blocks, 4), ceil_div(n_blocks, 8), ceil_div(n_blocks, 16),
                       ceil_div(n_blocks, 32)};
      }
      step_counts.erase(std::ranges::unique(step_counts).begin(), step_counts.end());
      for (const int k_step : k_steps) {
        for (const int steps : step_counts) {
          if (steps > 1 && (k_step < k_tiles_ || n_step * matrix_.n % matrix_.k != 0)) continue;
          for (const int run : runs) {
            try_workgroups({.run = run,
                            .steps = steps,
                            .blocks = ceil_div(n_blocks, steps),
                            .slides = slides_},
                           k_step, n_step);
          }
        }
      }
    }
    return std::move(tiles_);
  }

 private:
  [[nodiscard]] int threads(const ChainTile& tile) const {
    return tile.subgroups * target_->subgroup_size;
  }
  [[nodiscard]] int groups_of(int n_tiles) const { return n_tiles * matrix_.n / kGroupChannels; }
  [[nodiscard]] int chunk_groups(const ChainTile& tile) const {
    return tile.products[0].k_step * matrix_.k / kGroupChannels;
  }
  [[nodiscard]] int m_tiles(const ChainTile& tile, const ProductTile& product) const {
    return tile.pixels / matrix_.m / product.split_m;
  }
  [[nodiscard]] int fetches(const ChainTile& tile) const {
    return ceil_div(tile.staged_pixels() / tile.run * tile.piece_groups, threads(tile)) *
           (chunk_groups(tile) / tile.piece_groups);
  }

  void try_workgroups(ChainTile tile, int k_step, int n_step) {
    for (const int m_count : {1, 2, 3, 4, 6, 8, 12, 16}) {
      for (const int subgroups : {1, 2, 3, 4, 5, 6, 7, 8, 12, 16}) {
        if (subgroups == 7 && !few_pixels_) continue;
        tile.pixels = m_count * matrix_.m;
        tile.subgroups = subgroups;
        if (threads(tile) > std::min(target_->max_workgroup_invocations, 256)) continue;
        std::set<std::string> seen;
        for (const int depth : {1, 2, 3, 4, 6, 8, 12}) {
          if (depth > 4 && !few_pixels_) break;
          lay_out(tile, k_step, n_step, depth);
          if (!fits(tile) || !seen.insert(tile.name()).second) continue;
          tile.cost = cost(tile);
          tiles_.push_back(tile);
          if (std::ranges::all_of(tile.products, [](const ProductTile& p) {
                return p.depth == p.k_step && p.slides == 1;
              })) {
            continue;
          }
          ChainTile& unrolled = tiles_.emplace_back(tile);
          unrolled.unrolled = true;
          unrolled.cost = cost(unrolled);
        }
      }
    }
  }

  // Gives each subgroup the least work, and then the fewest fragments to load.
  void split(const ChainTile& tile, ProductTile& product) const {
    const int m_count = tile.pixels / matrix_.m;
    std::pair best{m_count * product.n_step + 1, 0};
    for (int across = 1; across <= std::min(tile.subgroups, product.n_step); ++across) {
      if (product.n_step % across != 0) continue;
      const int down = largest_divisor(m_count, tile.subgroups / across);
      const int m = m_count / down;
      const int n = product.n_step / across;
      // A weight fragment comes from farther away than a pixel fragment.
      if (const std::pair work{m * n, 2 * m + 3 * n}; work < best) {
        best = work;
        product.split_m = down;
        product.split_n = across;
      }
    }
  }

  void lay_out(ChainTile& tile, int k_step, int n_step, int depth) const {
    tile.products.assign(n_tiles_.size(), {});
    tile.products[0] = {round_up(k_tiles_, k_step), k_step, n_step, tile.steps * tile.blocks,
                        tile.slides};
    const Node& first = *fusion_->stages[0].node;
    tile.piece_groups =
        std::gcd(chunk_groups(tile), first.as<Conv>()->window.taps() == tile.slides
                                         ? 0
                                         : graph_->tensors[first.inputs[0]].groups());
    const int input_stride = odd_stride(chunk_groups(tile));
    tile.shared_words = std::min(tile.chunks(), 2) * tile.staged_pixels() * input_stride;
    for (size_t i = 0; i < n_tiles_.size(); ++i) {
      ProductTile& product = tile.products[i];
      product.in_stride = input_stride;
      if (i > 0) {
        const ProductTile& before = tile.products[i - 1];
        const int step = before.n_step * matrix_.n / matrix_.k;
        product = {.k_tiles = step * before.n_blocks,
                   .k_step = step,
                   .n_step = n_tiles_[i],
                   .in_stride = before.out_stride};
      }
      split(tile, product);
      product.depth = largest_divisor(product.k_step, depth);
      // Results overlay the input unless a later step still needs it.
      product.out_at = i == 0 && tile.steps > 1 ? tile.shared_words : 0;
      product.out_stride = odd_stride(groups_of(product.n_step));
      tile.shared_words =
          std::max(tile.shared_words, product.out_at + tile.pixels * product.out_stride);
    }
    tile.exchange_at = tile.shared_words;
    if (!target_->half_accumulator) tile.shared_words += tile.subgroups * matrix_.m * matrix_.n / 4;
  }

  [[nodiscard]] int shared_bytes(const ChainTile& tile) const {
    return (tile.shared_words + (fusion_->sums() ? 2 * threads(tile) : 0)) * kWordBytes;
  }

  [[nodiscard]] int registers(const ChainTile& tile) const {
    const int accumulator = matrix_.m * matrix_.n / target_->subgroup_size;
    const int operand =
        target_->matrix_operand_copies * matrix_.k * matrix_.n / 2 / target_->subgroup_size;
    int held = 0;
    for (const ProductTile& product : tile.products) {
      held += product.n_step / product.split_n *
              (accumulator * m_tiles(tile, product) + operand * product.depth);
    }
    if (tile.chunks() > 1) held += 6 * fetches(tile);
    if (depthwise_ == nullptr) return 28 + std::max(held, 4 * fetches(tile));
    // A tall window's column takes twice the room where FP16 is not paired.
    const int extra_rows =
        target_->half_pairs ? 0 : std::max(depthwise_->as<Depthwise>()->window.size[0] - 5, 0);
    return 28 + std::max(held, 24 + 12 * tile.run + 8 * extra_rows);
  }

  [[nodiscard]] bool fits(const ChainTile& tile) const {
    const bool sink_fits = fusion_->classifies()
                               ? threads(tile) % (tile.pixels / tile.run) == 0
                               : groups_of(tile.products.back().n_step) <= threads(tile);
    const auto busiest = std::ranges::max(
        tile.products, {}, [](const ProductTile& p) { return p.split_m * p.split_n; });
    return sink_fits && busiest.split_m * busiest.split_n == tile.subgroups &&
           !(fusion_->sums() && tile.products.size() == 1 && tile.steps > 1) &&
           shared_bytes(tile) <= target_->max_shared_bytes &&
           registers(tile) <= target_->registers && fetches(tile) <= kMostFetches &&
           std::ranges::all_of(tile.products, [&](const ProductTile& product) {
             return product.k_step * m_tiles(tile, product) * product.n_step / product.split_n <=
                    kMostUnrolledProducts;
           });
  }

  [[nodiscard]] int instructions(const ChainTile& tile) const {
    const int taps = depthwise_ != nullptr ? depthwise_->as<Depthwise>()->window.taps() : 0;
    int count = depthwise_ != nullptr ? std::min(taps, 9) * (6 * tile.run + 8)
                                      : 15 * fetches(tile) * std::min(tile.chunks(), 2);
    for (const ProductTile& product : tile.products) {
      const int m = m_tiles(tile, product);
      const int n = product.n_step / product.split_n;
      count += (tile.unrolled ? product.k_step * std::min(product.slides, 3) : product.depth) *
                   (2 * m * n + m + n) +
               30 * m * n;
    }
    return count;
  }

  // Estimated cycles, from a model of a desktop GPU's core. It only has to rank tiles.
  [[nodiscard]] double cost(const ChainTile& tile) const {
    const double taps = depthwise_ != nullptr ? depthwise_->as<Depthwise>()->window.taps() : 0;
    const double input_words = 1.0 * tile.staged_pixels() * chunk_groups(tile) * tile.chunks();
    const double output_words = 1.0 * tile.pixels * groups_of(tile.products.back().n_step) *
                                (n_tiles_.size() == 1 ? tile.steps : 1);
    double busy = 60 + input_words * (0.35 + taps * (0.05 + 0.2 / tile.run)) + output_words * 0.35;
    double far_words =
        input_words / (1 + (tile.chunks() > 1 ? 1 : 0)) + (fusion_->stores ? output_words : 0);
    double latency =
        1500 + (depthwise_ != nullptr ? fetches(tile) * (500 + 12 * taps * tile.run) : 0) +
        450.0 * (tile.chunks() - 1) + 60 * (input_words + output_words) / threads(tile);
    for (size_t i = 0; i < tile.products.size(); ++i) {
      const ProductTile& product = tile.products[i];
      const double passes = i == 0 ? tile.steps : 1;
      const double m = m_tiles(tile, product);
      const double n = 1.0 * product.n_step / product.split_n;
      const double k = passes * product.k_tiles * product.slides;
      const int working = product.split_m * product.split_n;
      busy += working * (k * std::max(3.2 * m * n, 4 * (m + n)) + passes * m * n * 14);
      far_words += k * product.n_step * 32;
      latency += k * std::max(18 * m * n, 260.0 / product.depth) + passes * (350 + 60 * m * n);
    }
    const double resident =
        std::min({32.0, std::floor(1.0 * target_->core_shared_bytes / (shared_bytes(tile) + 1024)),
                  std::floor(1.0 * target_->core_registers / (registers(tile) * threads(tile))),
                  64.0 / tile.subgroups});
    const double per_core = std::ceil(typical_tiles(*graph_, *fusion_, tile.run, tile.pixels) *
                                      tile.blocks / target_->cores);
    const double throughput = per_core * std::max(busy, far_words * 0.3);
    const double waiting = std::ceil(per_core / std::max(resident, 1.0)) * latency;
    return std::sqrt(throughput * throughput + waiting * waiting) +
           1.0 * target_->instruction_cost * instructions(tile) +
           (fusion_->sink != nullptr ? per_core * 20 : 0);
  }

  const Graph* graph_;
  const Fusion* fusion_;
  const Target* target_;
  MatrixShape matrix_;
  const Node* depthwise_;
  int slides_;
  bool few_pixels_ = false;
  int k_tiles_ = 0;
  std::vector<int> n_tiles_;
  std::vector<ChainTile> tiles_;
};

}  // namespace

std::string ChainTile::name() const {
  const int depth = std::ranges::max(products, {}, &ProductTile::depth).depth;
  return formatted("pixels{} subgroups{} run{} k{} n{} steps{} depth{} unrolled{:d} slides{}",
                   pixels, subgroups, run, products[0].k_step, products[0].n_step, steps, depth,
                   unrolled, slides);
}

std::vector<ChainTile> chain_tiles(const Graph& graph, const Fusion& fusion, const Target& target) {
  std::vector<ChainTile> tiles = Search(graph, fusion, target, 1).run();
  const Node& first = *fusion.stages[0].node;
  const Window& window = first.as<Conv>()->window;
  if (window.size[1] > 1 && window.stride[1] == 1 && window.dilation[1] == 1 &&
      window.pad[1] < window.size[1] &&
      graph.tensors[first.inputs[0]].columns == graph.tensors[first.output].columns &&
      !fusion.sums() && !fusion.classifies()) {
    std::ranges::move(Search(graph, fusion, target, window.size[1]).run(),
                      std::back_inserter(tiles));
  }
  return tiles;
}

}  // namespace ocrc::compiler
