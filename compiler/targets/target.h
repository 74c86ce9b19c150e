// What the compiler knows about a device. Records are JSON; docs/targets.md lists the keys.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ocrc::compiler {

// FP16 operands, with an FP32 accumulator.
struct MatrixShape {
  int m = 0;
  int n = 0;
  int k = 0;
  bool operator==(const MatrixShape&) const = default;
};

struct Target {
  std::string name;
  std::string description;
  std::string fallback;  // a target to try before FP32, on a driver that fails this one
  bool cpu = false;      // of the other fields, only the limits and float16_storage then count
  uint32_t vendor_id = 0;
  int vulkan_minor = 1;

  int subgroup_size = 32;  // only matrix kernels rely on it
  int max_workgroup_invocations = 128;
  int max_shared_bytes = 16384;
  int max_storage_buffers = 8;
  uint64_t max_storage_range = 128 << 20;

  bool float16_storage = false;     // tensors and weights, packed in words: any device can
  bool float16_arithmetic = false;  // shaderFloat16
  // FP16 is known to overflow to infinity, to keep NaN and to keep subnormals. Vulkan promises
  // none.
  bool ieee_half = false;
  bool half_tanh = false;  // an instruction; drivers that build it from FP16 steps lose accuracy
  std::optional<MatrixShape> matrix;
  bool half_accumulator = true;  // `matrix` is offered with an FP16 accumulator too
  // Where known, the (k, n) that each element of each lane holds in a B operand, lane by lane.
  std::vector<std::pair<int, int>> matrix_lane_order;

  // Preferences, which change speed and never results beyond rounding.
  bool texel_reads = false;       // tensors and convolutions' weights come through texel buffers
  bool uniform_weights = false;   // a kernel's weights are a uniform buffer, where they fit one
  int matrix_operand_copies = 1;  // that a subgroup's registers hold of each operand
  int cores = 8;
  int core_shared_bytes = 65536;  // these two limit the matrix workgroups that a core holds at once
  int core_registers = 65536;
  bool half_pairs = true;    // a register holds two FP16 values
  int registers = 232;       // of 32 bits, that a thread's tile may take
  int instruction_cost = 4;  // cycles that each instruction of a kernel costs by being there at all
  int workgroup_size = 64;   // for all but matrix kernels
  int max_register_pixels = 4;               // in a thread's tile of a convolution
  std::map<std::string, std::string> tiles;  // measured best tile, by a step's tuning key

  bool operator==(const Target&) const = default;
};

// A variant that reads texels needs this many in a buffer: 128 MiB of FP16.
constexpr uint32_t kTexelElements = 1U << 24;

std::vector<std::string> builtin_target_names();

// A built-in record's name, or the path of a record that ends in ".json".
Target find_target(std::string_view name);

// The same record as JSON, with whatever it extends merged in.
std::string target_record_text(std::string_view name);

// The record for a device, from the JSON object that `ocrc devices --json` prints for it.
Target target_for_device(std::string_view device_json);

// One target for each variant of a plan.
std::vector<Target> variant_targets(std::vector<Target> targets, bool fallback, bool allow_half);

}  // namespace ocrc::compiler
