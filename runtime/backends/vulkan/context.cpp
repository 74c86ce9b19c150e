#include "runtime/backends/vulkan/context.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/backends/vulkan/timer.h"

namespace ocrc::runtime {

Status VulkanContext::create(VulkanShared& shared, const ContextOptions& options) {
  shared_ = &shared;
  options_ = options;
  // One call fills a smaller GPU.
  const ocrc_device_type type = shared.device.info().type;
  const bool is_large = type == OCRC_DEVICE_DISCRETE || type == OCRC_DEVICE_SOFTWARE;
  if (is_large && !options.for_tests && !shared.device.has_flag(OCRC_FORCE_SPLITTING))
    convoy_ = &shared.convoy;
  OCRC_TRY(stream_.create(shared.device));
  OCRC_TRY(stream_.allocate(uploads_));
  return slots_.create(shared.program_count);
}

// One core cannot fill the bus, but calls in flight bring their own.
uint32_t VulkanContext::most_threads() const {
  constexpr uint32_t kForAllCalls = 6;
  return std::max(kForAllCalls / std::max(convoy_->calls(), 1U), 1U);
}

void VulkanContext::bind_frame(const FramePart& part) {
  if (part.number != bound_frame_.number || part.range.offset != bound_frame_.range.offset ||
      part.range.range != bound_frame_.range.range) {
    for (Slot& slot : slots_) slot.bound = false;
  }
  bound_frame_ = part;
  copied_frame_ = {};
}

Status VulkanContext::reserve_picture(uint64_t size) {
  if (size + kPortSlack > picture_.size()) {
    const uint64_t roomy = std::max({size, grown(picture_.size()), options_.least_picture_bytes});
    for (Slot& slot : slots_) slot.bound = false;
    OCRC_TRY(picture_.create(
        stream_.device(),
        round_up(std::min(roomy, kMaxPictureBytes) + kPortSlack, kBindingAlignment)));
  }
  return OCRC_OK;
}

Status VulkanContext::write_picture(uint64_t size, uint8_t*& bytes) {
  bind_frame({});
  OCRC_TRY(reserve_picture(size));
  bytes = picture_.write(0, size);
  return OCRC_OK;
}

Status VulkanContext::use_frame(const FrameMemory& frame, uint64_t offset, uint64_t size) {
  const Buffer& buffer = static_cast<const VulkanFrame&>(frame).buffer;
  OCRC_TRY(buffer.flush(offset + size));
  picture_.discard_writes();  // of a call that ran nothing
  const FramePart part = {frame.number,
                          {buffer.handle(), offset, round_up(size + kPortSlack, kPortSlack)}};
  // Across a bus, each of a pixel's many taps would fetch it again.
  const Device& device = stream_.device();
  const bool copies =
      device.info().type == OCRC_DEVICE_DISCRETE || device.has_flag(OCRC_FORCE_STAGING);
  bind_frame(copies ? FramePart{} : part);
  if (!copies) return OCRC_OK;
  OCRC_TRY(reserve_picture(size));
  copied_frame_ = part;
  return OCRC_OK;
}

uint32_t VulkanContext::cells_that_fit(const Program& program) const {
  return static_cast<uint32_t>(
      std::min<uint64_t>(arena_bytes_ / program.bytes_per_cell, program.max_cells));
}

// Where a step cannot be cut into slices, the heaviest must fit one submit.
uint32_t VulkanContext::timely_cells(const Program& program) const {
  const Device& device = stream_.device();
  const double most_work = device.pace().most_work();
  if (device.physical().dispatches_from_base || most_work < 0) return UINT32_MAX;
  double heaviest = 1;
  for (const fb::Step* step : *program.spec->steps())
    heaviest = std::max(heaviest, work_per_cell(*step));
  return static_cast<uint32_t>(std::min<double>(most_work / heaviest, UINT32_MAX));
}

Status VulkanContext::reserve_arena(uint64_t size) {
  if (size <= arena_bytes_) return OCRC_OK;
  const Status status = convoy_->reserve(stream_.device(), size);
  arena_bytes_ = status == OCRC_OK ? size : 0;
  return status;
}

Status VulkanContext::grow(const Program& program, uint32_t cells) {
  Slot& slot = slots_[program.id];
  slot.bound = false;
  const auto resize = [&](uint64_t wanted) {
    const auto capacity = static_cast<uint32_t>(std::min<uint64_t>(wanted, program.max_cells));
    OCRC_TRY(reserve_arena(capacity * program.spec->arena_bytes_per_cell()));
    return slot.ports.create(stream_.device(), program, capacity);
  };
  if (const uint32_t fit = cells_that_fit(program); cells <= fit) return resize(fit);
  const uint64_t bytes = std::max(grown(arena_bytes_), options_.least_arena_bytes);
  const uint64_t roomy = std::max(bytes / program.bytes_per_cell, grown(slot.ports.capacity()));
  if (roomy > cells && resize(roomy) == OCRC_OK) return OCRC_OK;
  return resize(cells);
}

Status VulkanContext::prepare(const Program& program, const Batch& batch) {
  OCRC_TRY(stream_.device().alive());
  const uint64_t cells = batch.size().cells();
  OCRC_TRY(program.admit(cells));
  VulkanPorts& program_ports = ports(program);
  const uint64_t capacity = program_ports.capacity();
  // The arena is smaller than it was only after an allocation has failed.
  if (cells > capacity || capacity * program.spec->arena_bytes_per_cell() > arena_bytes_) {
    OCRC_TRY(grow(program, static_cast<uint32_t>(cells)));
  }
  return program_ports.set_batch(batch);
}

Status VulkanContext::bind(const Program& program) {
  Slot& slot = slots_[program.id];
  if (slot.bound) return OCRC_OK;
  const auto& specs = *program.spec->ports();
  const bool has_frame = bound_frame_.number != 0;
  if (!has_frame &&
      std::any_of(specs.begin(), specs.end(), [](auto* port) { return is_picture(*port); })) {
    OCRC_TRY(reserve_picture(0));  // gone only if an allocation has failed
  }
  const VkDescriptorBufferInfo own = {picture_.handle(), 0, picture_.size()};
  OCRC_TRY(slot.recording.bind(stream_.device(), program,
                               {shared_->variants[program.variant->index()], slot.ports,
                                has_frame ? bound_frame_.range : own}));
  slot.bound = true;
  return OCRC_OK;
}

// Sets `prologue` to commands that must run first, if any are needed.
Status VulkanContext::publish_inputs(VulkanPorts& ports, VkCommandBuffer& prologue) {
  const Device& device = stream_.device();
  OCRC_TRY(ports.clear_outputs(device.has_flag(OCRC_POISON_MEMORY)));
  const FramePart frame = std::exchange(copied_frame_, {});
  if (frame.number != 0 || picture_.needs_copy() || ports.inputs().needs_copy()) {
    prologue = uploads_;
    OCRC_TRY(stream_.begin(prologue));
  }
  if (frame.number != 0) {
    const VkBufferCopy region = {frame.range.offset, 0, frame.range.range};
    device.vk().vkCmdCopyBuffer(prologue, frame.range.buffer, picture_.handle(), 1, &region);
  }
  OCRC_TRY(picture_.publish(device, prologue));
  OCRC_TRY(ports.inputs().publish(device, prologue));
  if (prologue == VK_NULL_HANDLE) return OCRC_OK;
  stream_.barrier(prologue, Barrier::kCopyToKernel);
  return stream_.end(prologue);
}

Status VulkanContext::run(const Program& program) {
  // More calls may be in flight than when the arena last grew.
  OCRC_TRY(convoy_->reserve(stream_.device(), arena_bytes_));
  OCRC_TRY(bind(program));
  Slot& slot = slots_[program.id];
  VkCommandBuffer prologue = VK_NULL_HANDLE;
  OCRC_TRY(publish_inputs(slot.ports, prologue));
  OCRC_TRY(convoy_->execute(stream_, slot.recording, prologue, errand));
  return slot.ports.fetch_outputs();
}

Status VulkanContext::time_steps(const Program& program, uint32_t repeats, Span<double> totals_us) {
  return with_recording(program, [&](const Recording& recording) {
    return time_on_gpu(stream_, recording, repeats, totals_us);
  });
}

Status VulkanContext::repeat_step(const Program& program, uint32_t turn) {
  return with_recording(program, [&](const Recording& recording) {
    return recording.replay(stream_, turn, turn + 1, 1);
  });
}

Status VulkanContext::read_arena(const Program& program, const fb::Binding& tensor,
                                 Span<uint8_t> bytes) {
  Buffer copy;
  OCRC_TRY(copy.create(stream_.device(), bytes.size(), Memory::kReadback));
  const VkDescriptorBufferInfo source = slots_[program.id].recording.arena_range(tensor);
  const VkBufferCopy region = {source.offset, 0, bytes.size()};
  const auto record = [&](VkCommandBuffer commands) {
    stream_.barrier(commands, Barrier::kKernelToCopy);
    stream_.device().vk().vkCmdCopyBuffer(commands, source.buffer, copy.handle(), 1, &region);
    stream_.barrier(commands, Barrier::kCopyToHost);
    return OCRC_OK;
  };
  OCRC_TRY(stream_.execute_once(record));
  OCRC_TRY(copy.invalidate(bytes.size()));
  std::memcpy(bytes.data(), copy.mapped(), bytes.size());
  return OCRC_OK;
}

}  // namespace ocrc::runtime
