// This follows how VulkanContext sizes its buffers; a test holds it to the real peak.
#include "runtime/api/memory_bound.h"

#include <algorithm>

#include "runtime/api/engine.h"
#include "runtime/ocr/map_layout.h"
#include "runtime/plan/weights.h"

namespace ocrc::runtime {
namespace {

// For the tables beside a program's ports, and for a driver's rounding of each buffer.
constexpr uint64_t kSmallBuffers = 256 << 10;

uint64_t all_port_bytes(const Program& program, uint64_t cells) {
  uint64_t bytes = kSmallBuffers + cells * sizeof(fb::GranuleEntry);
  for (const fb::Port* port : *program.spec->ports()) {
    bytes += upper_bound(*port->bytes(), cells);
  }
  return bytes;
}

uint64_t run_bytes(const Program& program, uint64_t cells) {
  return cells * program.spec->arena_bytes_per_cell() + all_port_bytes(program, cells);
}

// A self-test has a context of its own, and copies out what it checks.
uint64_t self_test_bytes(const Program& program) {
  const fb::SelfTest* test = program.spec->self_test();
  if (test == nullptr) return 0;
  uint64_t copy = 0;
  for (const fb::Check* check : *test->checks()) {
    copy = std::max<uint64_t>(copy, check->expected()->size() * sizeof(float));
  }
  const Batch batch = {span_of(test->item_granules()), test->cross()};
  return run_bytes(program, batch.size().cells()) + copy;
}

// A page that is shrunk may be searched again at its own size.
uint64_t det_cells(const fb::Program& det, const ocrc_memory_bound& page) {
  const MapLayout map = layout_for_page(page.page_width, page.page_height,
                                        is_tight(page.page_width, page.page_height));
  // The one more is for the frame that a thin picture gets.
  const auto cells = [&](uint32_t scaled, uint32_t own, uint32_t cell) -> uint64_t {
    return ceil_div(std::max(scaled, own), cell) + (map.origin.x < 0 ? 1 : 0);
  };
  return std::min(kTilePixels / (uint64_t{det.cell_width()} * det.cell_height()),
                  cells(map.width, page.page_width, det.cell_width()) *
                      cells(map.height, page.page_height, det.cell_height()));
}

uint64_t pass_cells(const Program& program, const ocrc_memory_bound& page) {
  const std::string_view name = program.name();
  if (name == Detector::kProgram) return det_cells(*program.spec, page);
  return name == Orienter::kProgram ? kClsPassCells : kRecPassCells;
}

uint64_t ocr_working_bytes(const Variant& variant, const ocrc_memory_bound& page) {
  // The programs share the arena, and each sizes its ports to fill it.
  uint64_t arena = kLeastOcrArenaBytes;
  uint64_t late_test = 0;
  for (const Program& program : variant.programs()) {
    const uint64_t most = std::min<uint64_t>(grown(pass_cells(program, page)), program.max_cells);
    arena = std::max(arena, most * program.bytes_per_cell);
    if (!loads_at_start(*program.spec)) late_test = std::max(late_test, self_test_bytes(program));
  }
  uint64_t bytes = arena + late_test;
  for (const Program& program : variant.programs()) {
    bytes += all_port_bytes(
        program, std::min<uint64_t>(ceil_div(arena, program.bytes_per_cell), program.max_cells));
  }
  const uint64_t picture = picture_bytes(fb::PixelFormat::Rgba8, page.page_width, page.page_height);
  return bytes + std::clamp(grown(picture), kLeastPictureBytes, kMaxPictureBytes);
}

bool has_open_size(const fb::Program& network) {
  for (const fb::Port* port : *network.ports()) {
    for (const fb::Dimension* dimension : *port->shape()) {
      if (!is_fixed(*dimension)) return true;
    }
  }
  return false;
}

}  // namespace

Status bound_memory(const fb::Plan& plan, ocrc_memory_bound& bound) {
  if (bound.variant_index >= plan.variants()->size()) {
    return fail(OCRC_INVALID_ARGUMENT, "there is no variant %u. The plan has %u.",
                bound.variant_index, plan.variants()->size());
  }
  ocrc_device_info roomiest{};
  roomiest.max_storage_range = UINT32_MAX;
  Variant variant;
  OCRC_TRY(variant.describe(plan, bound.variant_index, roomiest));
  bound.weight_bytes = bound.total_bytes = 0;
  if (variant.spec().backend() == fb::Backend::Cpu) return OCRC_OK;
  Vector<uint64_t> offsets;
  OCRC_TRY(lay_out_weights(plan, variant.spec(), roomiest.max_storage_range, offsets,
                           bound.weight_bytes));
  if (plan.ocr() != nullptr) {
    if (std::max(bound.page_width - 1, bound.page_height - 1) >= OCRC_MAX_SIDE) {
      return fail(OCRC_INVALID_ARGUMENT, "a side of the page is not from 1 to %u.", OCRC_MAX_SIDE);
    }
    bound.total_bytes = bound.weight_bytes + ocr_working_bytes(variant, bound);
  } else if (const Program& network = *variant.program(kNetworkProgram);
             !has_open_size(*network.spec)) {
    bound.total_bytes =
        bound.weight_bytes + std::max(run_bytes(network, 1), self_test_bytes(network));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
