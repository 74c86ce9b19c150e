// Small plans, built without the compiler, on the kernels in kernels/.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "schemas/plan_generated.h"

namespace ocrc::test {

using PlanFile = std::vector<uint8_t>;

// Adds the padding and the checksum to a flatbuffer.
PlanFile seal(PlanFile flatbuffer);

// output = (input * 2 + bias) * 2 + bias, on [items, 1, 4 * granules, 2 * cross], by way of the
// arena. The self-test expects a bias of 1.
struct NetworkVariant {
  std::string target = "toy";
  float bias = 1;
  float overflow_limit = 1e30F;
  bool full_precision = false;
  bool batched = true;
  uint32_t max_cells = 1 << 16;
  uint32_t shared_bytes = 0;
  uint32_t vendor_id = 0;
  uint32_t weights_index = 0;
  uint32_t vulkan_minor = 0;
  bool float16 = false;
  std::optional<fb::MatrixShape> matrix;
  bool half_accumulator = false;
  float flops_per_cell = 16;  // that each step claims; a cell has 8 workgroups
};

PlanFile network_plan(const std::vector<NetworkVariant>& variants = {{}},
                      uint32_t format_version = 1);

// Reads the script of toy_pages.h.
struct OcrPlanOptions {
  bool with_cls = true;
  uint32_t det_max_cells = 1 << 16;
  uint32_t rec_max_cells = 1 << 16;
  uint32_t variants = 1;                  // all alike
  const char* further_program = nullptr;  // another CLS, by this name, that no stage asks for
};

PlanFile ocr_plan(const OcrPlanOptions& options = {});

}  // namespace ocrc::test
