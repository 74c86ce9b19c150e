// The most GPU memory that a plan takes with one call in flight, worked out with no GPU.
#pragma once

#include <cstdint>
#include <optional>

namespace ocrc::fb {
struct Plan;
}

namespace ocrc::tools {

struct PageSize {
  uint32_t width = 0;
  uint32_t height = 0;
};

struct GpuMemory {
  uint64_t weights = 0;
  uint64_t working = 0;

  uint64_t total() const { return weights + working; }
};

// For any run of pages of this size, in any pixel format; or for one item of a single network.
// Nothing for a network with an open size, which has no such bound.
std::optional<GpuMemory> gpu_memory(const fb::Plan& plan, uint32_t variant_index, PageSize page);

}  // namespace ocrc::tools
