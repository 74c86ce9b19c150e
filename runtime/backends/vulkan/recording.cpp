#include "runtime/backends/vulkan/recording.h"

#include <limits>

namespace ocrc::runtime {
namespace {

// The strictest watchdogs allow half a second, and the slowest GPUs sustain about 10 GFLOP/s.
constexpr double kWatchdogFlops = 2e9;

double flops_per_submit(const Device& device) {
  if (device.has_flag(OCRC_FORCE_SPLITTING)) return -1;
  return splits_submits(device) ? kWatchdogFlops : std::numeric_limits<double>::infinity();
}

VkDescriptorBufferInfo range_of(const fb::Binding& binding, const Program& program,
                                const BoundMemory& memory) {
  if (binding.space() == fb::Space::Arena) return arena_range(binding, memory);
  if (binding.space() == fb::Space::Weights) return memory.variant.weights(binding.index());
  if (binding.space() == fb::Space::Port &&
      is_picture(*program.spec->ports()->Get(binding.index()))) {
    return {memory.picture.handle(), 0, memory.picture.size()};
  }
  return memory.ports.range(binding);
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

VkDescriptorBufferInfo arena_range(const fb::Binding& binding, const BoundMemory& memory) {
  const uint64_t capacity = memory.ports.capacity();
  return {memory.arena.handle(), binding.offset() * capacity, binding.size() * capacity};
}

bool splits_submits(const Device& device) {
  const ocrc_device_type type = device.info().type;
  return device.has_flag(OCRC_FORCE_SPLITTING) ||
         (type != OCRC_DEVICE_DISCRETE && type != OCRC_DEVICE_SOFTWARE);
}

Status Recording::record(Stream& stream, const Program& program, const BoundMemory& memory) {
  program_ = &program;
  variant_ = &memory.variant;
  ports_ = &memory.ports;
  if (sets_.empty()) OCRC_TRY(allocate_sets(stream.device()));
  OCRC_TRY(write_sets(stream.device(), memory));
  return record_segments(stream, memory.ports.capacity());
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

Status Recording::write_sets(const Device& device, const BoundMemory& memory) {
  VkDescriptorBufferInfo ranges[kMaxBindings];
  VkBufferView texels[kMaxBindings];
  Owned<VkBufferView>* view = views_.data();
  VkWriteDescriptorSet writes[kMaxBindings];
  for (uint32_t step = 0; step < sets_.size(); ++step) {
    const fb::Step& spec = *program_->spec->steps()->Get(step);
    const auto& bindings = *spec.bindings();
    for (uint32_t i = 0; i < bindings.size(); ++i) {
      ranges[i] = range_of(*bindings[i], *program_, memory);
      writes[i] = vulkan_struct<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
      writes[i].dstSet = sets_[step];
      writes[i].dstBinding = i;
      writes[i].descriptorCount = 1;
      const fb::Descriptor descriptor = descriptors_of(spec, *program_)[i];
      writes[i].descriptorType = descriptor_type(descriptor);
      writes[i].pBufferInfo = &ranges[i];
      if (texel_bytes(descriptor) == 0) continue;
      OCRC_TRY(create_view(device, ranges[i], descriptor, *view));
      texels[i] = (view++)->get();
      writes[i].pTexelBufferView = &texels[i];
    }
    device.vk().vkUpdateDescriptorSets(device.handle(), bindings.size(), writes, 0, nullptr);
  }
  return OCRC_OK;
}

Status Recording::record_segments(Stream& stream, uint32_t capacity) {
  const auto& steps = *program_->spec->steps();
  const double limit = flops_per_submit(stream.device()) / capacity;
  segment_count_ = 0;
  for (uint32_t first = 0, end = 0; first < steps.size(); first = end) {
    if (segment_count_ == segments_.size()) {
      Segment fresh{};
      OCRC_TRY(stream.allocate(fresh.commands));
      OCRC_TRY(segments_.push(fresh));
    }
    Segment& segment = segments_[segment_count_++];
    segment.flops_per_cell = 0;
    do {
      segment.flops_per_cell += steps[end++]->flops_per_cell();
    } while (end < steps.size() && segment.flops_per_cell + steps[end]->flops_per_cell() <= limit);

    OCRC_TRY(stream.begin(segment.commands));
    if (first != 0) stream.barrier(segment.commands, Barrier::kKernelToKernel);
    add_steps(stream, segment.commands, first, end);
    if (end == steps.size()) stream.barrier(segment.commands, Barrier::kKernelToHost);
    OCRC_TRY(stream.end(segment.commands));
  }
  return submit_.reserve(segment_count_ + 1);
}

void Recording::add_steps(const Stream& stream, VkCommandBuffer commands, uint32_t first,
                          uint32_t end) const {
  const VolkDeviceTable& vk = stream.device().vk();
  const fb::Step* previous = nullptr;
  for (uint32_t i = first; i < end; ++i) {
    const fb::Step* step = program_->spec->steps()->Get(i);
    const Pipeline& pipeline = variant_->pipeline(step->pipeline());
    if (previous != nullptr && previous->level() != step->level()) {
      stream.barrier(commands, Barrier::kKernelToKernel);
    }
    if (previous == nullptr || previous->pipeline() != step->pipeline()) {
      vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle());
    }
    vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout(), 0, 1,
                               &sets_[i], 0, nullptr);
    if (const Span<const uint32_t> push = span_of(step->push()); !push.empty()) {
      vk.vkCmdPushConstants(commands, pipeline.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                            static_cast<uint32_t>(push.size() * sizeof(uint32_t)), push.data());
    }
    vk.vkCmdDispatchIndirect(commands, ports_->inputs().handle(), VulkanPorts::arguments_offset(i));
    previous = step;
  }
}

bool Recording::add_level(const Stream& stream, VkCommandBuffer commands, uint32_t& next) const {
  const auto& steps = *program_->spec->steps();
  const uint32_t first = next;
  while (next < steps.size() && steps[next]->level() == steps[first]->level()) ++next;
  add_steps(stream, commands, first, next);
  return next < steps.size();
}

double Recording::flops() const {
  double per_cell = 0;
  for (size_t i = 0; i < segment_count_; ++i) per_cell += segments_[i].flops_per_cell;
  return per_cell * static_cast<double>(ports_->batch().cells());
}

Status Recording::execute(Stream& stream, VkCommandBuffer prologue) {
  const double limit =
      flops_per_submit(stream.device()) / static_cast<double>(ports_->batch().cells());
  for (size_t next = 0; next < segment_count_;) {
    submit_.clear();
    if (next == 0 && prologue != VK_NULL_HANDLE) OCRC_TRY(submit_.push(prologue));
    double cost = 0;
    do {
      cost += segments_[next].flops_per_cell;
      OCRC_TRY(submit_.push(segments_[next++].commands));
    } while (next < segment_count_ && cost + segments_[next].flops_per_cell <= limit);
    OCRC_TRY(stream.execute(submit_.view()));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
