#include "runtime/backends/vulkan/ports.h"

#include <cstring>

namespace ocrc::runtime {
namespace {

// The geometry and the status word each open their buffer and fill one aligned slot.
constexpr uint64_t kHeadBytes = kBindingAlignment;
constexpr uint32_t kOverflowIsHidden = 2;  // see Space.Status

}  // namespace

uint64_t VulkanPorts::arguments_offset(uint32_t step) {
  return kHeadBytes + uint64_t{step} * sizeof(VkDispatchIndirectCommand);
}

Status VulkanPorts::create(Device& device, const Program& program, uint32_t capacity) {
  program_ = &program;
  capacity_ = 0;
  batch_ = {};
  const auto take = [](uint64_t& end, uint64_t size) {
    const Region region = {round_up(end, kBindingAlignment), size};
    end = region.offset + size;
    return region;
  };
  uint64_t input_end = arguments_offset(program.spec->steps()->size());
  uint64_t output_end = kHeadBytes;
  granules_ = take(input_end, uint64_t{capacity} * sizeof(fb::GranuleEntry));
  allowed_ =
      take(input_end, allowed_words(program.variant->plan(), *program.spec) * sizeof(uint32_t));
  ports_.clear();
  for (const fb::Port* port : *program.spec->ports()) {
    const uint64_t size = round_up(upper_bound(*port->bytes(), capacity) + kPortSlack, kPortSlack);
    OCRC_TRY(ports_.push(take(port->output() ? output_end : input_end, size)));
  }
  OCRC_TRY(inputs_.create(device, input_end));
  OCRC_TRY(outputs_.create(device, output_end, Memory::kReadback));
  capacity_ = capacity;
  return OCRC_OK;
}

Status VulkanPorts::set_batch(const Batch& batch) {
  batch_ = batch.size();
  const fb::Geometry geometry(batch_.granules, batch_.cross, batch_.items, 0);
  std::memcpy(inputs_.write(0, sizeof(geometry)), &geometry, sizeof(geometry));
  write_granule_table(batch);
  write_allowed(batch.allowed);
  const Status status = write_arguments();
  if (status != OCRC_OK) batch_ = {};
  return status;
}

void VulkanPorts::write_granule_table(const Batch& batch) {
  uint8_t* table =
      inputs_.write(granules_.offset, uint64_t{batch_.granules} * sizeof(fb::GranuleEntry));
  uint32_t begin = 0;
  uint32_t listed_begin = 0;  // of the item whose number is the current granule's
  for (uint32_t item = 0; item < batch_.items; ++item) {
    const uint32_t end = begin + batch.item_granules[item];
    for (uint32_t granule = begin; granule < end; ++granule) {
      const fb::GranuleEntry entry(item, begin, end, listed_begin);
      std::memcpy(table + size_t{granule} * sizeof(entry), &entry, sizeof(entry));
      if (granule < batch_.items) listed_begin += batch.item_granules[granule];
    }
    begin = end;
  }
}

void VulkanPorts::write_allowed(Span<const uint32_t> allowed) {
  constexpr uint32_t kNoLimit = 0;
  if (allowed.empty()) allowed = {&kNoLimit, 1};
  const size_t size = allowed.size() * sizeof(uint32_t);
  std::memcpy(inputs_.write(allowed_.offset, size), allowed.data(), size);
}

// An axis that is too long is given as one more than the limit.
VkDispatchIndirectCommand VulkanPorts::grid(uint32_t step) const {
  const fb::Step& spec = *program_->spec->steps()->Get(step);
  const auto at_most = [](uint64_t count, uint32_t most) {
    return static_cast<uint32_t>(std::min<uint64_t>(count, most));
  };
  const uint64_t x = evaluate(*spec.grid_x(), batch_);
  return {at_most(x, kGridFold), at_most(evaluate(*spec.grid_y(), batch_), kGridFold + 1),
          at_most(ceil_div<uint64_t>(x, kGridFold), kGridFold + 1)};
}

Status VulkanPorts::write_arguments() {
  const auto& steps = *program_->spec->steps();
  for (uint32_t i = 0; i < steps.size(); ++i) {
    const VkDispatchIndirectCommand size = grid(i);
    if (size.y > kGridFold || size.z > kGridFold) {
      return fail(OCRC_TOO_LARGE,
                  "the input needs more workgroups in step \"%s\" than a GPU allows. Use a "
                  "smaller input.",
                  steps[i]->label()->c_str());
    }
    std::memcpy(inputs_.write(arguments_offset(i), sizeof(size)), &size, sizeof(size));
  }
  return OCRC_OK;
}

uint8_t* VulkanPorts::input(uint32_t port) {
  const uint64_t size = evaluate(*program_->spec->ports()->Get(port)->bytes(), batch_);
  uint8_t* start = inputs_.write(ports_[port].offset, size + kPortSlack);
  std::memset(start + size, 0, kPortSlack);  // a stale NaN there would survive a zero weight
  return start;
}

const uint8_t* VulkanPorts::output(uint32_t port) const {
  return outputs_.mapped() + ports_[port].offset;
}

uint64_t VulkanPorts::used_output_bytes() const {
  uint64_t end = kHeadBytes;
  const auto& specs = *program_->spec->ports();
  for (uint32_t i = 0; i < specs.size(); ++i) {
    if (!specs[i]->output()) continue;
    end = ports_[i].offset + evaluate(*specs[i]->bytes(), batch_) + kPortSlack;
  }
  return end;
}

Status VulkanPorts::clear_outputs(bool poison) {
  if (poison) std::memset(outputs_.mapped(), 0xFF, static_cast<size_t>(outputs_.size()));
  std::memset(outputs_.mapped(), 0, sizeof(uint32_t));
  const auto& specs = *program_->spec->ports();
  for (uint32_t i = 0; i < specs.size(); ++i) {
    if (!specs[i]->output() || !specs[i]->zeroed()) continue;
    std::memset(outputs_.mapped() + ports_[i].offset, 0,
                static_cast<size_t>(evaluate(*specs[i]->bytes(), batch_)));
  }
  return outputs_.flush(poison ? outputs_.size() : used_output_bytes());
}

Status VulkanPorts::fetch_outputs() {
  OCRC_TRY(outputs_.invalidate(used_output_bytes()));
  uint32_t overflowed = 0;
  std::memcpy(&overflowed, outputs_.mapped(), sizeof(overflowed));
  if (overflowed == 0) return OCRC_OK;
  return fail(
      OCRC_OVERFLOW, "%s in \"%s\"",
      overflowed == kOverflowIsHidden ? "the driver hides FP16 overflows" : "FP16 overflowed",
      program_->name());
}

VkDescriptorBufferInfo VulkanPorts::range(const fb::Binding& binding) const {
  switch (binding.space()) {
    case fb::Space::Geometry:
      return {inputs_.handle(), 0, sizeof(fb::Geometry)};
    case fb::Space::Granules:
      return {inputs_.handle(), granules_.offset, granules_.size};
    case fb::Space::Allowed:
      return {inputs_.handle(), allowed_.offset, allowed_.size};
    case fb::Space::Status:
      return {outputs_.handle(), 0, kHeadBytes};
    default: {
      const Region& region = ports_[binding.index()];
      const bool is_output = program_->spec->ports()->Get(binding.index())->output();
      return {is_output ? outputs_.handle() : inputs_.handle(), region.offset, region.size};
    }
  }
}

}  // namespace ocrc::runtime
