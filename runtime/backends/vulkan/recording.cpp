#include "runtime/backends/vulkan/recording.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace ocrc::runtime {
namespace {

Status submit_after(VkCommandBuffer prologue, VkCommandBuffer commands, double work,
                    Stream& stream) {
  const VkCommandBuffer both[] = {prologue, commands};
  const size_t skipped = prologue == VK_NULL_HANDLE ? 1 : 0;
  return stream.execute({both + skipped, 2 - skipped}, work);
}

const flatbuffers::Vector<fb::Descriptor>& descriptors_of(const fb::Step& step,
                                                          const Program& program) {
  return *program.variant->spec().pipelines()->Get(step.pipeline())->descriptors();
}

Status create_view(const Device& device, const VkDescriptorBufferInfo& range,
                   fb::Descriptor descriptor, Owned<VkBufferView>& view) {
  auto info = vulkan_struct<VkBufferViewCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO);
  info.buffer = range.buffer;
  info.format = descriptor == fb::Descriptor::HalfTexels ? VK_FORMAT_R16G16B16A16_SFLOAT
                                                         : VK_FORMAT_R32G32B32A32_SFLOAT;
  info.offset = range.offset;
  info.range = range.range;
  return view.create(device, device.vk().vkCreateBufferView, device.vk().vkDestroyBufferView, info,
                     "view a buffer as texels");
}

}  // namespace

void take_over_arena(const Stream& stream, VkCommandBuffer commands, VkBuffer arena) {
  constexpr uint32_t kNanInFp16AndFp32 = 0x7FFF7FFF;
  const Device& device = stream.device();
  if (device.has_flag(OCRC_POISON_MEMORY) && arena != VK_NULL_HANDLE) {
    stream.barrier(commands, Barrier::kKernelToCopy);
    device.vk().vkCmdFillBuffer(commands, arena, 0, VK_WHOLE_SIZE, kNanInFp16AndFp32);
    stream.barrier(commands, Barrier::kCopyToKernel);
  }
  stream.barrier(commands, Barrier::kKernelToKernel);
}

VkDescriptorBufferInfo Recording::arena_range(const fb::Binding& tensor) const {
  const uint64_t cells = place_.cells;
  return {place_.buffer, place_.offset + tensor.offset() * cells, tensor.size() * cells};
}

VkDescriptorBufferInfo Recording::range_of(const fb::Binding& binding) const {
  if (binding.space() == fb::Space::Arena) return arena_range(binding);
  if (binding.space() == fb::Space::Weights) return variant_->weights(binding.index());
  const bool is_port = binding.space() == fb::Space::Port;
  if (is_port && is_picture(*program_->spec->ports()->Get(binding.index()))) return picture_;
  return ports_->range(binding);
}

Status Recording::bind(const Device& device, const Program& program, const BoundMemory& memory) {
  program_ = &program;
  variant_ = &memory.variant;
  ports_ = &memory.ports;
  picture_ = memory.picture;
  flops_per_cell_ = work_per_cell_ = 0;
  for (uint32_t turn = 0; turn < turns(); ++turn) {
    flops_per_cell_ += spec_of(turn).flops_per_cell();
    work_per_cell_ += work_per_cell(spec_of(turn));
  }
  if (sets_.empty()) OCRC_TRY(allocate_sets(device));
  return write_sets(device, false);
}

Status Recording::place(const Device& device, const ArenaPlace& place) {
  if (std::tie(place.generation, place.offset, place.cells) ==
      std::tie(place_.generation, place_.offset, place_.cells)) {
    return OCRC_OK;
  }
  place_ = place;
  const Status status = write_sets(device, true);
  if (status != OCRC_OK) place_ = {};
  return status;
}

Status Recording::allocate_sets(const Device& device) {
  constexpr const char* kAction = "allocate descriptors";
  const VolkDeviceTable& vk = device.vk();
  // In the order of fb::Descriptor, whose kinds of texels share a type. A count may not be zero.
  VkDescriptorPoolSize sizes[] = {{descriptor_type(fb::Descriptor::Storage), 1},
                                  {descriptor_type(fb::Descriptor::Uniform), 1},
                                  {descriptor_type(fb::Descriptor::HalfTexels), 1}};
  Vector<VkDescriptorSetLayout> layouts;
  for (const fb::Step* step : *program_->spec->steps()) {
    OCRC_TRY(layouts.push(variant_->pipeline(step->pipeline()).set_layout()));
    for (const fb::Descriptor descriptor : descriptors_of(*step, *program_)) {
      ++sizes[static_cast<size_t>(std::min(descriptor, fb::Descriptor::HalfTexels))]
            .descriptorCount;
    }
  }
  OCRC_TRY(views_.create(sizes[2].descriptorCount));
  auto pool =
      vulkan_struct<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  pool.maxSets = static_cast<uint32_t>(layouts.size());
  pool.poolSizeCount = 3;
  pool.pPoolSizes = sizes;
  OCRC_TRY(
      pool_.create(device, vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool, pool, kAction));

  auto info =
      vulkan_struct<VkDescriptorSetAllocateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  info.descriptorPool = pool_.get();
  info.descriptorSetCount = pool.maxSets;
  info.pSetLayouts = layouts.data();
  OCRC_TRY(sets_.reserve(layouts.size()));
  OCRC_TRY(check(vk.vkAllocateDescriptorSets(device.handle(), &info, sets_.data()), kAction));
  return sets_.resize(layouts.size());
}

Status Recording::write_sets(const Device& device, bool of_arena) {
  whole_is_recorded_ = false;
  VkDescriptorBufferInfo ranges[kMaxBindings];
  VkBufferView texels[kMaxBindings];
  Owned<VkBufferView>* next_view = views_.data();
  VkWriteDescriptorSet writes[kMaxBindings];
  for (uint32_t step = 0; step < sets_.size(); ++step) {
    const fb::Step& spec = *program_->spec->steps()->Get(step);
    const auto& bindings = *spec.bindings();
    uint32_t count = 0;
    for (uint32_t i = 0; i < bindings.size(); ++i) {
      const fb::Descriptor descriptor = descriptors_of(spec, *program_)[i];
      Owned<VkBufferView>* view = texel_bytes(descriptor) != 0 ? next_view++ : nullptr;
      if ((bindings[i]->space() == fb::Space::Arena) != of_arena) continue;
      ranges[i] = range_of(*bindings[i]);
      VkWriteDescriptorSet& write = writes[count++];
      write = vulkan_struct<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
      write.dstSet = sets_[step];
      write.dstBinding = i;
      write.descriptorCount = 1;
      write.descriptorType = descriptor_type(descriptor);
      write.pBufferInfo = &ranges[i];
      if (view == nullptr) continue;
      OCRC_TRY(create_view(device, ranges[i], descriptor, *view));
      texels[i] = view->get();
      write.pTexelBufferView = &texels[i];
    }
    device.vk().vkUpdateDescriptorSets(device.handle(), count, writes, 0, nullptr);
  }
  return OCRC_OK;
}

const fb::Step& Recording::spec_of(uint32_t turn) const {
  return *program_->spec->steps()->Get(step_of(turn));
}

double Recording::work_of(uint32_t turn) const { return work_per_cell(spec_of(turn)) * cells(); }

void Recording::bind_step(const Stream& stream, VkCommandBuffer commands, uint32_t turn,
                          VkPipeline& bound) const {
  const VolkDeviceTable& vk = stream.device().vk();
  const fb::Step& spec = spec_of(turn);
  const Pipeline& pipeline = variant_->pipeline(spec.pipeline());
  if (std::exchange(bound, pipeline.handle()) != pipeline.handle())
    vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle());
  vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout(), 0, 1,
                             &sets_[step_of(turn)], 0, nullptr);
  if (const Span<const uint32_t> push = span_of(spec.push()); !push.empty()) {
    vk.vkCmdPushConstants(commands, pipeline.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          static_cast<uint32_t>(push.size() * sizeof(uint32_t)), push.data());
  }
}

void Recording::add_steps(const Stream& stream, VkCommandBuffer commands, uint32_t first,
                          uint32_t end) const {
  const fb::Step* previous = nullptr;
  VkPipeline bound = VK_NULL_HANDLE;
  for (uint32_t i = first; i < end; ++i) {
    const fb::Step* step = &spec_of(i);
    if (previous != nullptr && previous->level() != step->level()) {
      stream.barrier(commands, Barrier::kKernelToKernel);
    }
    bind_step(stream, commands, i, bound);
    stream.device().vk().vkCmdDispatchIndirect(commands, ports_->inputs().handle(),
                                               VulkanPorts::arguments_offset(step_of(i)));
    previous = step;
  }
}

// Cuts the grid across its longer axis. The workgroups keep their numbers, so no result changes.
void Recording::add_slice(const Stream& stream, VkCommandBuffer commands, Cursor& next,
                          Load& load) const {
  const VkDispatchIndirectCommand grid = ports_->grid(step_of(next.turn));
  const size_t axis = grid.y > grid.x ? 1 : 0;
  uint32_t base[] = {0, 0};
  uint32_t counts[] = {grid.x, grid.y};
  const uint32_t length = counts[axis];
  const double work_of_one = work_of(next.turn) / std::max(length, 1U);
  base[axis] = next.workgroups;
  counts[axis] = static_cast<uint32_t>(
      std::min<double>(std::max(load.most_work / work_of_one, 1.0), length - base[axis]));
  VkPipeline bound = VK_NULL_HANDLE;
  bind_step(stream, commands, next.turn, bound);
  stream.device().dispatch_base()(commands, base[0], base[1], 0, counts[0], counts[1], grid.z);
  load.work = counts[axis] * work_of_one;
  next.workgroups += counts[axis];
  if (next.workgroups == length) next = {next.turn + 1, 0};
}

void Recording::fill(const Stream& stream, VkCommandBuffer commands, Cursor& next, uint32_t end,
                     Load& load) const {
  const uint32_t first = next.turn;
  for (; next.turn < end && next.workgroups == 0; ++next.turn, ++load.steps) {
    const double work = load.work + work_of(next.turn);
    if (work > load.most_work || load.steps == Load::kMostSteps) break;
    load.work = work;
  }
  load.full = next.turn != end;
  if (next.turn == first && load.steps != 0) return;
  stream.barrier(commands, Barrier::kKernelToKernel);
  if (next.turn == first) {
    if (stream.device().dispatch_base() != nullptr) {
      add_slice(stream, commands, next, load);
      return;
    }
    load.work = work_of(next.turn++);
  }
  add_steps(stream, commands, first, next.turn);
}

bool Recording::add_level(const Stream& stream, VkCommandBuffer commands, uint32_t& next,
                          VkPipeline& bound) const {
  const uint32_t end = turns();
  for (const uint32_t first = next; next < end && spec_of(next).level() == spec_of(first).level();
       ++next) {
    bind_step(stream, commands, next, bound);
    const VkDispatchIndirectCommand grid = ports_->grid(step_of(next));
    stream.device().vk().vkCmdDispatch(commands, grid.x, grid.y, grid.z);
  }
  return next < end;
}

Status Recording::execute(Stream& stream, VkCommandBuffer prologue) {
  if (!whole_is_recorded_) {
    if (whole_ == VK_NULL_HANDLE) OCRC_TRY(stream.allocate(whole_));
    OCRC_TRY(stream.begin(whole_));
    take_over_arena(stream, whole_, place_.buffer);
    add_steps(stream, whole_, 0, turns());
    stream.barrier(whole_, Barrier::kKernelToHost);
    OCRC_TRY(stream.end(whole_));
    whole_is_recorded_ = true;
  }
  return submit_after(prologue, whole_, work(), stream);
}

Status Recording::replay(Stream& stream, uint32_t first, uint32_t end, uint32_t repeats,
                         VkCommandBuffer prologue) const {
  VkCommandBuffer commands = stream.scratch();
  for (Cursor next{first, 0}; repeats != 0; prologue = VK_NULL_HANDLE) {
    Load load{stream.device().pace().most_work()};
    OCRC_TRY(stream.begin(commands));
    if (next.turn == 0 && next.workgroups == 0) take_over_arena(stream, commands, place_.buffer);
    while (repeats != 0 && !load.full) {
      fill(stream, commands, next, end, load);
      if (next.turn != end) continue;
      next.turn = first;
      --repeats;
    }
    if (repeats == 0) stream.barrier(commands, Barrier::kKernelToHost);
    OCRC_TRY(stream.end(commands));
    OCRC_TRY(submit_after(prologue, commands, load.work, stream));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
