#pragma once

#include "compiler/plan/weights.h"
#include "compiler/schedule/program.h"

namespace ocrc::compiler {

flatbuffers::Offset<fb::CpuStep> write_cpu_step(flatbuffers::FlatBufferBuilder& builder,
                                                WeightWriter& weights, const Program& program,
                                                const CpuStep& step);

}  // namespace ocrc::compiler
