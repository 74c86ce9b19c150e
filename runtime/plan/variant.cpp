#include "runtime/plan/variant.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// A plan states its target's limit; the device that runs it may have a lower one.
uint32_t max_cells_within(const fb::Program& program, uint64_t max_range) {
  uint64_t cells = std::min<uint64_t>(program.max_cells(), max_range / sizeof(fb::GranuleEntry));
  for (const fb::Step* step : *program.steps()) {
    for (const fb::Binding* binding : *step->bindings()) {
      if (binding->space() == fb::Space::Arena) {
        cells = std::min(cells, max_range / binding->size());
      }
    }
  }
  const uint64_t port_room = max_range - kBindingAlignment;
  for (const fb::Port* port : *program.ports()) {
    const fb::Extent& bytes = *port->bytes();
    if (upper_bound(bytes, cells) <= port_room) continue;
    cells = bytes.per() == fb::Per::One ? 0 : port_room * bytes.divisor() / bytes.count();
  }
  return static_cast<uint32_t>(cells);
}

uint64_t bytes_per_cell(const fb::Program& program) {
  uint64_t ports = kBindingAlignment;
  for (const fb::Port* port : *program.ports()) ports += upper_bound(*port->bytes(), 1);
  return std::max(program.arena_bytes_per_cell(), ports);
}

}  // namespace

Status Program::admit(uint64_t cells) const {
  if (cells <= max_cells) return OCRC_OK;
  return fail(OCRC_TOO_LARGE,
              "the input is %.3g times as large as one run of \"%s\" can be with this plan and "
              "device. Use a smaller input.",
              static_cast<double>(cells) / std::max(max_cells, 1U), name());
}

uint32_t program_count(const fb::Plan& plan, uint32_t variants) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < std::min(variants, plan.variants()->size()); ++i) {
    count += plan.variants()->Get(i)->programs()->size();
  }
  return count;
}

Status Variant::describe(const fb::Plan& plan, uint32_t index, const ocrc_device_info& device) {
  plan_ = &plan;
  spec_ = plan.variants()->Get(index);
  index_ = index;
  OCRC_TRY(programs_.create(spec_->programs()->size()));
  const uint32_t first_id = program_count(plan, index);
  for (uint32_t i = 0; i < programs_.size(); ++i) {
    Program& program = programs_[i];
    program.variant = this;
    program.id = first_id + i;
    program.spec = spec_->programs()->Get(i);
    program.max_cells = max_cells_within(*program.spec, device.max_storage_range);
    program.bytes_per_cell = bytes_per_cell(*program.spec);
  }
  return OCRC_OK;
}

Program* Variant::program(const char* name) const {
  for (Program& program : programs_) {
    if (flatbuffers::GetStringView(program.spec->name()) == name) return &program;
  }
  return nullptr;
}

}  // namespace ocrc::runtime
