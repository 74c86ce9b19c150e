#include "tools/verify/integrity.h"

#include <algorithm>
#include <format>

#include "compiler/formats/formats.h"
#include "compiler/parallel.h"
#include "runtime/internals.h"
#include "tools/inspect/memory_plan.h"

namespace ocrc::tools {
namespace {

std::string kernel_fault(const fb::Plan& plan, const fb::Variant& variant) {
  std::vector<std::string> faults(variant.pipelines()->size());
  compiler::parallel_for(faults.size(), [&](size_t index) {
    const fb::Pipeline& pipeline = *variant.pipelines()->Get(index);
    runtime::Vector<uint32_t> words;
    const std::string fault = runtime::unpack_spirv(plan, pipeline, words) != OCRC_OK
                                  ? ocrc_error_message()
                                  : compiler::spirv_fault({words.data(), words.size()},
                                                          variant.requirements()->vulkan_minor());
    if (fault.empty()) return;
    faults[index] = std::format("kernel {} is not valid SPIR-V: {}", pipeline.name()->str(), fault);
  });
  const auto first = std::ranges::find_if_not(faults, &std::string::empty);
  return first == faults.end() ? "" : *first;
}

bool outlives_start_of(const ArenaBuffer& buffer, const ArenaBuffer& other) {
  return buffer.kept || buffer.last_level >= other.first_level;
}

std::string overlap_fault(const ArenaBuffers& buffers) {
  for (auto one = buffers.begin(); one != buffers.end(); ++one) {
    for (auto other = buffers.begin(); other != one; ++other) {
      const ArenaBuffer& a = other->second;
      const ArenaBuffer& b = one->second;
      if (outlives_start_of(a, b) && outlives_start_of(b, a) && a.offset < b.offset + b.bytes &&
          b.offset < a.offset + a.bytes) {
        return std::format("the results of steps {} and {} overlap while both are live",
                           a.first_step, b.first_step);
      }
    }
  }
  return "";
}

bool is_at(const fb::Binding& binding, const ArenaBuffers& buffers) {
  const auto found = buffers.find(binding.index());
  return binding.space() == fb::Space::Arena && found != buffers.end() &&
         found->second.offset == binding.offset() && found->second.bytes == binding.size();
}

bool fits_its_buffer(const fb::StoredTensor& tensor) {
  const bool is_float =
      tensor.element() == fb::Element::F16 || tensor.element() == fb::Element::F32;
  return is_float && tensor.pixels()->divisor() == 1 && tensor.pixels()->per() <= fb::Per::MAX &&
         uint64_t{tensor.first_channel()} + tensor.channels() <= tensor.pixel_stride() &&
         uint64_t{tensor.pixels()->count()} * tensor.pixel_stride() <=
             tensor.where()->size() / runtime::element_bytes(tensor.element());
}

std::string memory_fault(const fb::Program& program) {
  if (!has_sources(program)) return "";
  const ArenaBuffers buffers = arena_buffers(program);
  for (uint32_t index = 0; index < program.steps()->size(); ++index) {
    const fb::Step& step = *program.steps()->Get(index);
    for (const fb::Binding* binding : *step.bindings()) {
      if (binding->space() == fb::Space::Arena && !is_at(*binding, buffers)) {
        return std::format("step {} looks for a tensor in the wrong place", index);
      }
    }
    const fb::StoredTensor* result = step.source()->result();
    if (result != nullptr && !(is_at(*result->where(), buffers) && fits_its_buffer(*result))) {
      return std::format("the result of step {} lies outside its buffer", index);
    }
  }
  return overlap_fault(buffers);
}

}  // namespace

std::string integrity_fault(const fb::Plan& plan) {
  for (const fb::Variant* variant : *plan.variants()) {
    const std::string where = "in variant " + variant->target()->str();
    if (const std::string fault = kernel_fault(plan, *variant); !fault.empty())
      return where + ", " + fault;
    for (const fb::Program* program : *variant->programs()) {
      if (const std::string fault = memory_fault(*program); !fault.empty()) {
        return std::format("{}, program {}, {}", where, program->name()->str(), fault);
      }
    }
  }
  return "";
}

}  // namespace ocrc::tools
