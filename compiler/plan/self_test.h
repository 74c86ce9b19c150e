// A program's known-answer test: a small batch, and what the CPU interpreter makes of it.
#pragma once

#include <vector>

#include "compiler/ir/sensitivity.h"
#include "compiler/plan/sharing_builder.h"
#include "compiler/reference/interpreter.h"
#include "compiler/schedule/program.h"

namespace ocrc::compiler {

// The same for every variant, so it is worked out once.
struct KnownAnswers {
  std::vector<Probe> probes;
  std::vector<Results> results;
  std::vector<Results> coarse_results;
  double worst_drift = 0;  // of any tensor in those, in relative L2 norm
  int granule_ribs = 0;
  std::vector<Response> responses{};
};

KnownAnswers known_answers(const Graph& graph, std::vector<Probe> probes);

// The contents of each input port.
std::vector<std::vector<uint8_t>> input_bytes(const std::vector<Probe>& probes, int granule_ribs);

// Written once, for all variants.
using TestInputs = flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<fb::Blob>>>;
TestInputs write_test_inputs(flatbuffers::FlatBufferBuilder& builder, const KnownAnswers& answers);

// The coarsest thing that a program rounds.
enum class Rounding : uint8_t { kNone, kWeights, kTensors, kOperands };

flatbuffers::Offset<fb::SelfTest> write_self_test(SharingBuilder& builder, const Program& program,
                                                  const KnownAnswers& answers, TestInputs inputs,
                                                  Rounding rounding);

}  // namespace ocrc::compiler
