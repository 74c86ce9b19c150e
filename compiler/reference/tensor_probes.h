// The probes of a plain network, whose inputs' ranges no file states.
#pragma once

#include "compiler/reference/probes.h"

namespace ocrc::compiler {

// The most ordinary comes first.
std::vector<Probe> tensor_probes(const Graph& graph, const Calibration& calibration);

Probe tensor_test_probe(const Graph& graph);

}  // namespace ocrc::compiler
