// What a plan tells `inspect` and `verify` of the layers behind each step. The runtime needs none.
#pragma once

#include "compiler/passes/choose_precision.h"
#include "compiler/plan/origins.h"
#include "compiler/schedule/program.h"

namespace ocrc::compiler {

// Of one graph, in every variant.
struct LayerFacts {
  Origins origins;
  std::vector<WidthChoice> widths;  // by TensorId; empty if no variant has FP16
};

// `half` says whether the program's graph has been through choose_precision.
flatbuffers::Offset<fb::StepSource> write_step_source(flatbuffers::FlatBufferBuilder& builder,
                                                      const Program& program, const Kernel& kernel,
                                                      const LayerFacts& facts, bool half);

}  // namespace ocrc::compiler
