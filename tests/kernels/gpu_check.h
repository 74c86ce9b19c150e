// Runs a graph's kernels on the default Vulkan device and compares them with the CPU interpreter.
#pragma once

#include <ocrc.h>

#include <memory>
#include <string>
#include <vector>

#include "compiler/pipeline.h"
#include "tests/compiler/test_graph.h"

namespace ocrc::test {

// FP32 registers, FP16 registers and, on lavapipe, its matrices; or the comma-separated
// OCRC_TEST_TARGETS.
std::vector<Target> test_targets();

// Relative L2 error.
inline double tolerance(const Target& target) {
  if (!target.float16_storage) return 2e-5;
  return target.cpu ? 1e-2 : 5e-3;
}

using Result = std::unique_ptr<ocrc_result, decltype(&ocrc_result_destroy)>;

// Its arena is filled with NaN before every run.
class Engine {
 public:
  explicit Engine(std::vector<uint8_t> plan, uint32_t cpu_threads = 3);

  [[nodiscard]] ocrc_status status() const { return status_; }
  [[nodiscard]] ocrc_engine* get() const { return engine_.get(); }
  // Of the first variant, as "family: label".
  [[nodiscard]] std::vector<std::string> steps() const;

  // A batch of items of one size. Leaves each output port's values in `outputs`.
  ocrc_status run(const Graph& graph, const std::vector<Probe>& items,
                  std::vector<std::vector<float>>& outputs) const;

 private:
  std::vector<uint8_t> plan_;
  std::unique_ptr<ocrc_engine, decltype(&ocrc_engine_destroy)> engine_{nullptr,
                                                                       ocrc_engine_destroy};
  ocrc_status status_ = OCRC_OK;
};

std::vector<uint8_t> compile_for(const Graph& graph, const Target& target, bool fallback = false);

// Zero, one, gradient and random inputs, as batches of three at sizes 1, 3, 7 and 15.
// The oracle runs the graph as given, so the passes are under test too.
void check_on(const Graph& graph, const Target& target);
void check_everywhere(const Graph& graph);

// On each matrix target, the graph must become exactly this many chain kernels.
void check_chains(const Graph& graph, int count);

// Checks `count` tiles of each kernel, spread over the most promising whose names match `pattern`.
void check_tiles(const Graph& graph, size_t count, const std::string& pattern = "");

}  // namespace ocrc::test
