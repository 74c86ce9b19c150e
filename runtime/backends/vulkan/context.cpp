#include "runtime/backends/vulkan/context.h"

#include <algorithm>
#include <cstring>

#include "runtime/backends/vulkan/timer.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kNanInFp16AndFp32 = 0x7FFF7FFF;

}  // namespace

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

void VulkanContext::enter() {
  if (convoy_ != nullptr) convoy_->enter();
}

void VulkanContext::leave() {
  if (convoy_ != nullptr) convoy_->leave();
}

BoundMemory VulkanContext::memory_of(const Program& program) const {
  return {shared_->variants[program.variant->index()], slots_[program.id].ports, arena_, picture_};
}

void VulkanContext::forget_recordings() {
  for (Slot& slot : slots_) slot.recorded = false;
}

Status VulkanContext::write_picture(uint64_t size, uint8_t*& bytes) {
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

uint32_t VulkanContext::cells_that_fit(const Program& program) const {
  return static_cast<uint32_t>(
      std::min<uint64_t>(arena_.size() / program.bytes_per_cell, program.max_cells));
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
  if (size <= arena_.size()) return OCRC_OK;
  forget_recordings();
  return arena_.create(stream_.device(), size, Memory::kDevice);
}

Status VulkanContext::grow(const Program& program, uint32_t cells) {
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

Status VulkanContext::prepare(const Program& program, const Batch& batch) {
  OCRC_TRY(stream_.device().alive());
  const uint64_t cells = batch.size().cells();
  OCRC_TRY(program.admit(cells));
  VulkanPorts& program_ports = ports(program);
  const uint64_t capacity = program_ports.capacity();
  // The arena is smaller than it was only after an allocation has failed.
  if (cells > capacity || capacity * program.spec->arena_bytes_per_cell() > arena_.size()) {
    OCRC_TRY(grow(program, static_cast<uint32_t>(cells)));
  }
  return program_ports.set_batch(batch);
}

Status VulkanContext::recording(const Program& program, Recording*& recording) {
  Slot& slot = slots_[program.id];
  if (!slot.recorded) {
    OCRC_TRY(reserve_arena(slot.ports.capacity() * program.spec->arena_bytes_per_cell()));
    uint8_t* unused = nullptr;
    const auto& specs = *program.spec->ports();
    if (std::any_of(specs.begin(), specs.end(), [](auto* port) { return is_picture(*port); })) {
      OCRC_TRY(write_picture(0, unused));  // gone only if an allocation has failed
    }
    OCRC_TRY(slot.recording.record(stream_, program, memory_of(program)));
    slot.recorded = true;
  }
  recording = &slot.recording;
  return OCRC_OK;
}

// Sets `prologue` to commands that must run first, if any are needed.
Status VulkanContext::publish_inputs(VulkanPorts& ports, VkCommandBuffer& prologue) {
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

Status VulkanContext::run(const Program& program) {
  Recording* commands = nullptr;
  OCRC_TRY(recording(program, commands));
  VulkanPorts& program_ports = ports(program);
  VkCommandBuffer prologue = VK_NULL_HANDLE;
  OCRC_TRY(publish_inputs(program_ports, prologue));
  // Other calls may be waiting for this one to see its submit finish.
  stream_.errand = convoy_ == nullptr || convoy_->has_one_call() ? &errand : nullptr;
  OCRC_TRY(convoy_ == nullptr ? commands->execute(stream_, prologue)
                              : convoy_->execute(stream_, *commands, prologue));
  return program_ports.fetch_outputs();
}

Status VulkanContext::time_steps(const Program& program, uint32_t repeats, Span<double> totals_us) {
  Recording* commands = nullptr;
  OCRC_TRY(recording(program, commands));
  return time_on_gpu(stream_, *commands, program.spec->steps()->size(), repeats, totals_us);
}

Status VulkanContext::repeat_step(const Program& program, uint32_t step) {
  Recording* steps = nullptr;
  OCRC_TRY(recording(program, steps));
  return steps->replay(stream_, step, step + 1, 1);
}

Status VulkanContext::read_arena(const Program& program, const fb::Binding& tensor,
                                 Span<uint8_t> bytes) {
  Buffer copy;
  OCRC_TRY(copy.create(stream_.device(), bytes.size(), Memory::kReadback));
  const VkBufferCopy region = {arena_range(tensor, memory_of(program)).offset, 0, bytes.size()};
  const auto record = [&](VkCommandBuffer commands) {
    stream_.barrier(commands, Barrier::kKernelToCopy);
    stream_.device().vk().vkCmdCopyBuffer(commands, arena_.handle(), copy.handle(), 1, &region);
    stream_.barrier(commands, Barrier::kCopyToHost);
    return OCRC_OK;
  };
  OCRC_TRY(stream_.execute_once(record));
  OCRC_TRY(copy.invalidate(bytes.size()));
  std::memcpy(bytes.data(), copy.mapped(), bytes.size());
  return OCRC_OK;
}

}  // namespace ocrc::runtime
