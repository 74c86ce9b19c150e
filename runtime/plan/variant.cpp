#include "runtime/plan/variant.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/parallel.h"

namespace ocrc::runtime {
namespace {

constexpr uint64_t kUnused = UINT64_MAX;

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
    if (std::strcmp(program.name(), name) == 0) return &program;
  }
  return nullptr;
}

Status Variant::lay_out_weights(uint64_t max_range, uint64_t& total) {
  OCRC_TRY(weight_offsets_.assign(plan_->weights()->size(), kUnused));
  for (const fb::Program* program : *spec_->programs()) {
    for (const fb::Step* step : *program->steps()) {
      for (const fb::Binding* binding : *step->bindings()) {
        if (binding->space() != fb::Space::Weights) continue;
        if (weight_offsets_[binding->index()] != kUnused) continue;
        const uint64_t size = bound_size(*plan_->weights()->Get(binding->index()));
        if (size > max_range) {
          return fail(OCRC_UNSUPPORTED, "the weights of \"%s\" exceed the device's largest binding",
                      step->label()->c_str());
        }
        weight_offsets_[binding->index()] = total;
        total += round_up(size, kBindingAlignment);
      }
    }
  }
  return OCRC_OK;
}

Status Variant::upload_weights(Stream& stream) {
  Device& device = stream.device();
  uint64_t total = 0;
  OCRC_TRY(lay_out_weights(device.info().max_storage_range, total));
  if (total == 0) return OCRC_OK;
  OCRC_TRY(weights_.create(device, total));
  for (uint32_t i = 0; i < weight_offsets_.size(); ++i) {
    if (weight_offsets_[i] == kUnused) continue;
    const fb::Blob& blob = *plan_->weights()->Get(i);
    const size_t size = blob.bytes()->size();
    uint8_t* to = weights_.write(weight_offsets_[i], bound_size(blob));
    std::memcpy(to, blob.bytes()->data(), size);
    std::memset(to + size, 0, static_cast<size_t>(bound_size(blob)) - size);
  }
  if (!weights_.needs_copy()) return weights_.publish(device, VK_NULL_HANDLE);
  const auto record = [&](VkCommandBuffer commands) {
    OCRC_TRY(weights_.publish(device, commands));
    stream.barrier(commands, Barrier::kCopyToKernel);
    return OCRC_OK;
  };
  OCRC_TRY(stream.execute_once(record));
  weights_.drop_staging();
  return OCRC_OK;
}

VkDescriptorBufferInfo Variant::weights(uint32_t index) const {
  return {weights_.handle(), weight_offsets_[index], bound_size(*plan_->weights()->Get(index))};
}

Status Variant::create_pipelines(const Device& device, VkPipelineCache cache,
                                 Span<Program* const> programs) {
  if (pipelines_.empty()) OCRC_TRY(pipelines_.create(spec_->pipelines()->size()));
  Vector<uint32_t> wanted;
  for (const Program* program : programs) {
    for (const fb::Step* step : *program->spec->steps()) {
      const uint32_t index = step->pipeline();
      if (!pipelines_[index].created() && std::count(wanted.begin(), wanted.end(), index) == 0) {
        OCRC_TRY(wanted.push(index));
      }
    }
  }
  const auto& sources = *spec_->pipelines();
  // Longest first, so that no core is left compiling a long kernel alone at the end.
  std::sort(wanted.begin(), wanted.end(), [&](uint32_t a, uint32_t b) {
    return sources[a]->spirv()->size() > sources[b]->spirv()->size();
  });
  return run_in_parallel(wanted.size(), [&](size_t i) {
    return pipelines_[wanted[i]].create(device, cache, *sources[wanted[i]]);
  });
}

void Variant::unload() {
  for (Program& program : programs_) program.ready = false;
  pipelines_.clear();
  weights_.reset();
}

}  // namespace ocrc::runtime
