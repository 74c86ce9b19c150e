#include "compiler/schedule/schedule.h"

#include <catch2/catch_test_macros.hpp>
#include <map>
#include <random>
#include <set>

namespace ocrc::compiler {
namespace {

// Kernel i writes buffer i, and reads the buffers in reads[i].
std::vector<Kernel> kernels_reading(const std::vector<std::vector<int>>& reads) {
  std::vector<Kernel> kernels(reads.size());
  for (int i = 0; i < std::ssize(reads); ++i) {
    kernels[i].buffers.push_back({fb::Space::Arena, i, true});
    for (const int source : reads[i]) kernels[i].buffers.push_back({fb::Space::Arena, source});
  }
  assign_levels(kernels);
  return kernels;
}

int64_t peak_bytes(const std::vector<Kernel>& kernels, const std::vector<int64_t>& bytes) {
  std::map<int, std::set<int>> live;  // by level
  std::map<int, int> born;
  for (const Kernel& kernel : kernels) {
    for (const BufferUse& use : kernel.buffers) {
      const int first = born.emplace(use.index, kernel.level).first->second;
      for (int level = first; level <= kernel.level; ++level) live[level].insert(use.index);
    }
  }
  int64_t peak = 0;
  for (const auto& [level, buffers] : live) {
    int64_t sum = 0;
    for (const int buffer : buffers) sum += bytes[buffer];
    peak = std::max(peak, sum);
  }
  return peak;
}

}  // namespace

TEST_CASE("independent kernels share a level") {
  std::vector<int> levels;
  for (const Kernel& kernel : kernels_reading({{}, {0}, {1}, {0}, {2, 3}})) {
    levels.push_back(kernel.level);
  }
  CHECK(levels == std::vector{0, 1, 1, 2, 3});
}

TEST_CASE("a chain of tensors needs room for two, and one more for a tensor that is kept") {
  const std::vector<Kernel> kernels = kernels_reading({{}, {0}, {1}, {2}, {3}});
  const std::vector<int64_t> bytes(5, 512);
  CHECK(plan_memory(kernels, bytes, -1).bytes_per_cell == 1024);
  CHECK(plan_memory(kernels, bytes, 0).bytes_per_cell == 1536);
}

TEST_CASE("no two live buffers overlap, and the arena is within a tenth of their peak") {
  std::minstd_rand random;
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<std::vector<int>> reads(1);
    std::vector<int64_t> bytes{256};
    for (int i = 1; i < 30; ++i) {
      reads.push_back(
          {static_cast<int>(random() % i), std::max(i - 1 - static_cast<int>(random() % 3), 0)});
      bytes.push_back(static_cast<int64_t>(256 * (1 + random() % 9)));
    }
    const std::vector<Kernel> kernels = kernels_reading(reads);
    const Arena arena = plan_memory(kernels, bytes, -1);

    // Plays the levels, with every write of a level before any of its reads.
    std::map<int64_t, int> owners;
    for (int level = 0; level <= kernels.back().level; ++level) {
      for (const bool writing : {true, false}) {
        for (const Kernel& kernel : kernels) {
          for (const BufferUse& use : kernel.buffers) {
            if (kernel.level != level || (writing && !use.written)) continue;
            for (int64_t at = 0; at < bytes[use.index]; at += 256) {
              int& owner = owners[arena.offsets[use.index] + at];
              if (writing) owner = use.index;
              REQUIRE(owner == use.index);
            }
          }
        }
      }
    }
    CHECK(owners.rbegin()->first + 256 == arena.bytes_per_cell);
    CHECK(10 * arena.bytes_per_cell <= 11 * peak_bytes(kernels, bytes));
  }
}

}  // namespace ocrc::compiler
