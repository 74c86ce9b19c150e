#include "runtime/backends/cpu/backend.h"

#include <cstdio>

#include "runtime/backends/cpu/instruction_sets.h"
#include "runtime/base/cores.h"

namespace ocrc::runtime::cpu {
namespace {

constexpr uint32_t kMostThreads = 1024;

}  // namespace

Status describe_cpu(uint32_t index, ocrc_device_info& info) {
  const InstructionSet* set = nullptr;
  OCRC_TRY(choose_instruction_set(set));
  info.index = index;
  info.type = OCRC_DEVICE_CPU;
  name_cpu(info.name);
  std::snprintf(info.driver_name, sizeof(info.driver_name), "ocrc");
  std::snprintf(info.driver_version, sizeof(info.driver_version), "%s", set->name);
  info.max_storage_range = uint64_t{1} << 31;  // kernels count a tensor's floats in an int
  info.cpu_threads = std::min(usable_cores(), kMostThreads);
  return OCRC_OK;
}

CpuBackend::CpuBackend(const ocrc_device_info& info, const ocrc_engine_options& options)
    : info_(info) {
  if (options.cpu_threads != 0) info_.cpu_threads = std::min(options.cpu_threads, kMostThreads);
  shared_.kernels = instruction_set_named(info.driver_version).kernels;
  shared_.poisons = (options.flags & OCRC_POISON_MEMORY) != 0;
}

Status CpuBackend::open(const fb::Plan& plan) {
  OCRC_TRY(shared_.programs.create(program_count(plan)));
  return shared_.pool.start(info_.cpu_threads, shared_.tally);
}

Status CpuBackend::load(const Variant& /*variant*/, Span<Program* const> programs) {
  for (const Program* program : programs) {
    OCRC_TRY(shared_.programs[program->id].load(*program, *shared_.kernels, shared_.pool,
                                                shared_.tally));
  }
  return OCRC_OK;
}

void CpuBackend::unload(const Variant& variant) {
  for (const Program& program : variant.programs()) shared_.programs[program.id].unload();
}

Status CpuBackend::make_context(const ContextOptions& options, Unique<Context>& context) {
  Unique<CpuContext> made;
  OCRC_TRY(make(made));
  OCRC_TRY(made->create(shared_, options));
  context = std::move(made);
  return OCRC_OK;
}

Status CpuBackend::make_frame(size_t size, Unique<FrameMemory>& frame) {
  struct CpuFrame final : FrameMemory {
    Block block;
  };
  Unique<CpuFrame> made;
  OCRC_TRY(make(made));
  OCRC_TRY(made->block.reserve(size + kPortSlack, shared_.tally));
  made->bytes = made->block.data();
  std::memset(made->bytes + size, 0, kPortSlack);
  frame = std::move(made);
  return OCRC_OK;
}

}  // namespace ocrc::runtime::cpu
