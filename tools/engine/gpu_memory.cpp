// This follows how runtime/plan/context.cpp sizes its buffers; a test holds it to the real peak.
#include "tools/engine/gpu_memory.h"

#include <algorithm>

#include "runtime/api/engine.h"
#include "runtime/ocr/map_layout.h"
#include "tools/engine/handles.h"
#include "tools/engine/plan_file.h"

namespace ocrc::tools {
namespace {

using runtime::ceil_div;
using runtime::Program;
using runtime::ProgramKind;

// For the tables beside a program's ports, and for a driver's rounding of each buffer.
constexpr uint64_t kSmallBuffers = 256 << 10;

uint64_t port_bytes(const Program& program, uint64_t cells) {
  uint64_t bytes = kSmallBuffers + cells * sizeof(fb::GranuleEntry);
  for (const fb::Port* port : *program.spec->ports()) {
    bytes += runtime::upper_bound(*port->bytes(), cells);
  }
  return bytes;
}

uint64_t run_bytes(const Program& program, uint64_t cells) {
  return cells * program.spec->arena_bytes_per_cell() + port_bytes(program, cells);
}

// A self-test has a context of its own, and copies out what it checks.
uint64_t self_test_bytes(const Program& program) {
  const fb::SelfTest* test = program.spec != nullptr ? program.spec->self_test() : nullptr;
  if (test == nullptr) return 0;
  uint64_t copy = 0;
  for (const fb::Check* check : *test->checks()) {
    copy = std::max<uint64_t>(copy, check->expected()->size() * sizeof(float));
  }
  const runtime::Batch batch = {runtime::span_of(test->item_granules()), test->cross()};
  return run_bytes(program, batch.size().cells()) + copy;
}

// A page that is shrunk may be searched again at its own size.
uint64_t det_cells(const fb::Program& det, PageSize page) {
  const runtime::MapLayout map =
      runtime::layout_for_page(page.width, page.height, runtime::is_tight(page.width, page.height));
  // The one more is for the frame that a thin picture gets.
  const auto cells = [&](uint32_t scaled, uint32_t own, uint32_t cell) -> uint64_t {
    return ceil_div(std::max(scaled, own), cell) + (map.origin.x < 0 ? 1 : 0);
  };
  return std::min(runtime::kTilePixels / (uint64_t{det.cell_width()} * det.cell_height()),
                  cells(map.width, page.width, det.cell_width()) *
                      cells(map.height, page.height, det.cell_height()));
}

uint64_t ocr_working_bytes(runtime::Variant& variant, PageSize page) {
  const Program& det = variant.program(ProgramKind::kDet);
  const Program& cls = variant.program(ProgramKind::kCls);
  const std::pair<const Program*, uint64_t> passes[] = {
      {&det, det_cells(*det.spec, page)},
      {&cls, runtime::kClsPassCells},
      {&variant.program(ProgramKind::kRec), runtime::kRecPassCells}};

  // The programs share the arena, and each sizes its ports to fill it.
  uint64_t arena = runtime::kLeastOcrArenaBytes;
  for (const auto& [program, cells] : passes) {
    const uint64_t most = std::min<uint64_t>(runtime::grown(cells), program->max_cells);
    arena = std::max(arena, most * program->bytes_per_cell);
  }
  uint64_t bytes = arena + self_test_bytes(cls);
  for (const auto& [program, cells] : passes) {
    if (program->spec == nullptr) continue;
    bytes += port_bytes(
        *program, std::min<uint64_t>(ceil_div(arena, program->bytes_per_cell), program->max_cells));
  }
  const uint64_t picture = runtime::picture_bytes(fb::PixelFormat::Rgba8, page.width, page.height);
  return bytes + std::clamp(runtime::grown(picture), runtime::kLeastPictureBytes,
                            runtime::kMaxPictureBytes);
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

std::optional<GpuMemory> gpu_memory(const fb::Plan& plan, uint32_t variant_index, PageSize page) {
  constexpr uint64_t kAnyRange = UINT32_MAX;
  runtime::Variant variant;
  variant.describe(plan, variant_index, {.max_storage_range = kAnyRange});
  GpuMemory memory;
  check(variant.lay_out_weights(kAnyRange, memory.weights));
  if (plan.ocr() != nullptr) {
    memory.working = ocr_working_bytes(variant, page);
    return memory;
  }
  const Program& network = variant.program(ProgramKind::kNetwork);
  if (has_open_size(*network.spec)) return std::nullopt;
  memory.working = std::max(run_bytes(network, 1), self_test_bytes(network));
  return memory;
}

}  // namespace ocrc::tools
