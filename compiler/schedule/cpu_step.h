// A step for the CPU, as schemas/cpu.fbs describes it.
#pragma once

#include <map>
#include <vector>

#include "compiler/schedule/fusion.h"
#include "compiler/schedule/storage.h"

namespace ocrc::compiler {

struct CpuTensor {
  Placement placement;  // a buffer of -1 stands for a port
  Tensor shape;
};

struct CpuOperation {
  // Its node may also be one that writes a port; or a Mean, which takes two operations.
  Stage stage;
  const Node* sink = nullptr;  // the ArgMax of a product that classifies, or the Mean of row sums
  std::vector<CpuTensor> inputs{};
  std::map<TensorId, CpuTensor> operands{};  // of its epilogue
  CpuTensor output{};
  int port = 0;
  int section = 0;  // of the graph

  [[nodiscard]] bool sums_rows() const { return sink != nullptr && sink->as<Mean>() != nullptr; }
};

struct CpuStep {
  std::vector<CpuOperation> operations;
  int band_pixels = 0;
};

}  // namespace ocrc::compiler
