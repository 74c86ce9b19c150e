// A plan is refused, or all that the runtime derives from it without a GPU is safe to work out.
// The input is a plan's body, which gets a right checksum here.
#include <cstring>
#include <vector>

#include "runtime/api/plan_check.h"
#include "runtime/backends/vulkan/requirements.h"
#include "runtime/ocr/ctc.h"
#include "runtime/ocr/map_layout.h"
#include "runtime/plan/network.h"
#include "runtime/plan/spirv.h"
#include "runtime/plan/variant.h"
#include "runtime/plan/weights.h"
#include "schemas/checksum.h"
#include "tests/fuzz/fuzzer.h"

namespace ocrc::runtime {
namespace {

using fuzz::require;

void check_port_sizes(const Program& program, uint64_t max_range) {
  if (program.max_cells == 0) return;
  for (const fb::Port* port : *program.spec->ports()) {
    require(upper_bound(*port->bytes(), program.max_cells) <= max_range, "a port fits a binding");
  }
}

void check_tiles(const Program& det) {
  if (det.max_cells == 0) return;
  const TileGrid grid = tile_grid(layout_for_page(1200, 900, false), det.spec->cell_width(),
                                  det.spec->cell_height(), det.max_cells);
  require(det.admit(uint64_t{grid.columns.size} * grid.rows.size) == OCRC_OK, "a tile fits a run");
}

void derive_shapes(const fb::Program& network) {
  std::vector<ocrc_tensor> inputs(port_count(network, false));
  for (uint32_t i = 0; i < inputs.size(); ++i) {
    ocrc_port_info port{};
    require(describe_port(network, false, i, port) == OCRC_OK, "each input is described");
    inputs[i].rank = port.rank;
    for (uint32_t axis = 0; axis < port.rank; ++axis) {
      inputs[i].shape[axis] = port.size[axis] * (port.kind[axis] == OCRC_DIMENSION_FIXED ? 1 : 3);
    }
  }
  for (uint32_t i = 0; i < port_count(network, true); ++i) {
    ocrc_tensor output{};
    if (output_shape(network, {inputs.data(), inputs.size()}, i, output) != OCRC_OK) continue;
    require(output.count != 0, "an output has values");
  }
}

void read_every_class(const fb::OcrSettings& settings, const char* deny) {
  Alphabet alphabet;
  if (alphabet.choose(*settings.characters(), nullptr, deny) != OCRC_OK) return;
  std::vector<CtcStep> steps(alphabet.size());
  for (uint32_t i = 0; i < steps.size(); ++i) steps[i] = {i, 0.9F, 0.1F * (i % 8), i / 2, -0.5F};
  Transcript transcript;
  Reading reading;
  require(decode_ctc({steps.data(), steps.size()}, 0.01F, alphabet, transcript, reading) == OCRC_OK,
          "every class decodes");
}

void derive_variant(const fb::Plan& plan, uint32_t index) {
  PhysicalDevice device{};
  device.info.max_storage_range = 128 * kMebibyte;
  Variant variant;
  if (variant.describe(plan, index, device.info) != OCRC_OK) return;
  require(!unmet_needs(variant.spec(), device).empty(), "a device without a queue is refused");
  Features features;
  add_features(variant.spec(), features);
  Vector<uint32_t> words;
  for (const fb::Pipeline* pipeline : *variant.spec().pipelines()) {
    if (unpack_spirv(plan, *pipeline, words) != OCRC_OK) break;
    require(words.size() == spirv_words(*pipeline), "a kernel has its stated size");
  }
  Vector<uint64_t> offsets;
  uint64_t weight_bytes = 0;
  if (lay_out_weights(plan, variant.spec(), device.info.max_storage_range, offsets, weight_bytes) !=
      OCRC_OK)
    return;
  for (const Program& program : variant.programs()) {
    check_port_sizes(program, device.info.max_storage_range);
    if (takes_pictures(*program.spec)) {
      check_tiles(program);
    } else {
      derive_shapes(*program.spec);
    }
  }
}

void open_plan(Span<const uint8_t> file) {
  VerifiedPlan plan;
  if (verify_plan(file, "the plan", plan) != OCRC_OK) return;
  for (uint32_t i = 0; i < plan.root->variants()->size(); ++i) derive_variant(*plan.root, i);
  if (plan.root->ocr() == nullptr) return;
  for (const char* deny : {"", "aB1"}) read_every_class(*plan.root->ocr(), deny);
}

}  // namespace
}  // namespace ocrc::runtime

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<uint64_t> words(size / sizeof(uint64_t) + 1);
  const size_t body = (words.size() - 1) * sizeof(uint64_t);
  std::memcpy(words.data(), data, body);
  words.back() = ocrc::checksum(words.data(), body);
  ocrc::runtime::open_plan({reinterpret_cast<uint8_t*>(words.data()), body + sizeof(uint64_t)});
  return 0;
}
