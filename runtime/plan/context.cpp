#include "runtime/plan/context.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

constexpr uint32_t kNanInFp16AndFp32 = 0x7FFF7FFF;

}  // namespace

Status Context::create(Device& device, const ContextOptions& options) {
  options_ = options;
  OCRC_TRY(stream_.create(device));
  OCRC_TRY(stream_.allocate(uploads_));
  return slots_.create(options.program_count);
}

void Context::forget_recordings() {
  for (Slot& slot : slots_) slot.recorded = false;
}

Status Context::write_picture(uint64_t size, uint8_t*& bytes) {
  if (size + kPortSlack > picture_.size()) {
    const uint64_t roomy = std::max({size, grown(picture_.size()), options_.least_picture_bytes});
    forget_recordings();
    OCRC_TRY(picture_.create(
        stream_.device(),
        round_up(std::min(roomy, kMaxPictureBytes) + kPortSlack, kBindingAlignment)));
  }
  bytes = picture_.write(0, size);
  return OCRC_OK;
}

uint32_t Context::cells_that_fit(const Program& program) const {
  return static_cast<uint32_t>(
      std::min<uint64_t>(arena_.size() / program.bytes_per_cell, program.max_cells));
}

Status Context::reserve_arena(uint64_t size) {
  if (size <= arena_.size()) return OCRC_OK;
  forget_recordings();
  return arena_.create(stream_.device(), size, Memory::kDevice);
}

Status Context::grow(const Program& program, uint32_t cells) {
  Slot& slot = slots_[program.id];
  slot.recorded = false;
  const auto resize = [&](uint64_t wanted) {
    const auto capacity = static_cast<uint32_t>(std::min<uint64_t>(wanted, program.max_cells));
    OCRC_TRY(reserve_arena(capacity * program.spec->arena_bytes_per_cell()));
    return slot.ports.create(stream_.device(), program, capacity);
  };
  if (const uint32_t fit = cells_that_fit(program); cells <= fit) return resize(fit);
  const uint64_t bytes = std::max(grown(arena_.size()), options_.least_arena_bytes);
  const uint64_t roomy = std::max(bytes / program.bytes_per_cell, grown(slot.ports.capacity()));
  if (roomy > cells && resize(roomy) == OCRC_OK) return OCRC_OK;
  return resize(cells);
}

Status Context::prepare(const Program& program, const Batch& batch) {
  OCRC_TRY(stream_.device().alive());
  const uint64_t cells = batch.size().cells();
  OCRC_TRY(program.admit(cells));
  Ports& program_ports = ports(program);
  const uint64_t capacity = program_ports.capacity();
  // The arena is smaller than it was only after an allocation has failed.
  if (cells > capacity || capacity * program.spec->arena_bytes_per_cell() > arena_.size()) {
    OCRC_TRY(grow(program, static_cast<uint32_t>(cells)));
  }
  return program_ports.set_batch(batch);
}

Status Context::recording(const Program& program, Recording*& recording) {
  Slot& slot = slots_[program.id];
  if (!slot.recorded) {
    OCRC_TRY(reserve_arena(slot.ports.capacity() * program.spec->arena_bytes_per_cell()));
    uint8_t* unused = nullptr;
    const auto& specs = *program.spec->ports();
    if (std::any_of(specs.begin(), specs.end(), [](auto* port) { return is_picture(*port); })) {
      OCRC_TRY(write_picture(0, unused));  // gone only if an allocation has failed
    }
    OCRC_TRY(slot.recording.record(stream_, program, {slot.ports, arena_, picture_}));
    slot.recorded = true;
  }
  recording = &slot.recording;
  return OCRC_OK;
}

// Sets `prologue` to commands that must run first, if any are needed.
Status Context::publish_inputs(Ports& ports, VkCommandBuffer& prologue) {
  const Device& device = stream_.device();
  const bool poison = device.has_flag(OCRC_POISON_MEMORY);
  OCRC_TRY(ports.clear_outputs(poison));
  if (poison || picture_.needs_copy() || ports.inputs().needs_copy()) {
    prologue = uploads_;
    OCRC_TRY(stream_.begin(prologue));
  }
  OCRC_TRY(picture_.publish(device, prologue));
  OCRC_TRY(ports.inputs().publish(device, prologue));
  if (prologue == VK_NULL_HANDLE) return OCRC_OK;
  if (poison && arena_.size() != 0) {
    device.vk().vkCmdFillBuffer(prologue, arena_.handle(), 0, VK_WHOLE_SIZE, kNanInFp16AndFp32);
  }
  stream_.barrier(prologue, Barrier::kCopyToKernel);
  return stream_.end(prologue);
}

Status Context::run(const Program& program) {
  Recording* commands = nullptr;
  OCRC_TRY(recording(program, commands));
  Ports& program_ports = ports(program);
  VkCommandBuffer prologue = VK_NULL_HANDLE;
  OCRC_TRY(publish_inputs(program_ports, prologue));
  OCRC_TRY(options_.convoy == nullptr ? commands->execute(stream_, prologue)
                                      : options_.convoy->execute(stream_, *commands, prologue));
  return program_ports.fetch_outputs();
}

Status Context::read_arena(const Program& program, const fb::Binding& tensor, uint64_t size,
                           Buffer& copy) {
  OCRC_TRY(copy.create(stream_.device(), size, Memory::kReadback));
  const VkBufferCopy region = {arena_range(tensor, {ports(program), arena_, picture_}).offset, 0,
                               size};
  const auto record = [&](VkCommandBuffer commands) {
    stream_.barrier(commands, Barrier::kKernelToCopy);
    stream_.device().vk().vkCmdCopyBuffer(commands, arena_.handle(), copy.handle(), 1, &region);
    stream_.barrier(commands, Barrier::kCopyToHost);
    return OCRC_OK;
  };
  OCRC_TRY(stream_.execute_once(record));
  return copy.invalidate(size);
}

}  // namespace ocrc::runtime
