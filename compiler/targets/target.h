// What the compiler knows about a GPU. Records are JSON; docs/targets.md lists the keys.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ocrc::compiler {

// FP16 operands, with an FP32 and an FP16 accumulator.
struct MatrixShape {
  int m = 0;
  int n = 0;
  int k = 0;
  bool operator==(const MatrixShape&) const = default;
};

struct Target {
  std::string name;
  std::string description;
  uint32_t vendor_id = 0;
  int vulkan_minor = 1;

  int subgroup_size = 32;  // only matrix kernels rely on it
  int max_workgroup_invocations = 128;
  int max_shared_bytes = 16384;
  int max_storage_buffers = 8;
  uint64_t max_storage_range = 128 << 20;

  bool float16_storage = false;  // FP16 tensors and arithmetic
  bool half_tanh = false;  // an instruction; drivers that build it from FP16 steps lose accuracy
  std::optional<MatrixShape> matrix;
  // Where known, the (k, n) that each element of each lane holds in a B operand, lane by lane.
  std::vector<std::pair<int, int>> matrix_lane_order;

  // Preferences, which change speed and never results beyond rounding.
  int cores = 8;
  int instruction_cost = 4;  // cycles that each instruction of a kernel costs by being there at all
  int workgroup_size = 64;   // for all but matrix kernels
  int max_register_pixels = 4;               // in a thread's tile of a convolution
  std::map<std::string, std::string> tiles;  // measured best tile, by a step's tuning key
};

std::vector<std::string> builtin_target_names();

// A built-in record's name, or the path of a record that ends in ".json".
Target find_target(std::string_view name);

// One target for each variant of a plan.
std::vector<Target> variant_targets(std::vector<Target> targets, bool fallback, bool allow_half);

// The record for a device, from the JSON object that describes it:
//   {"name", "vendor_id", "software": bool, "vulkan_minor", "subgroup_size",
//    "max_workgroup_invocations", "max_shared_bytes", "max_storage_buffers", "max_storage_range",
//    "float16": bool, "matrix_shapes": [[m, n, k], ...]}
// "matrix_shapes" is empty unless the device meets all that plan.fbs asks for Requirements.matrix.
Target target_for_device(std::string_view device_json);

}  // namespace ocrc::compiler
