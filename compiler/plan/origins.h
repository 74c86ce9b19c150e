// Which nodes of the ONNX file each node of an optimised graph stands for.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/ir/graph.h"

namespace ocrc::compiler {

// It watches the graph from outside, so that no pass has to keep accounts.
class Origins {
 public:
  // Call it after import, and after each pass.
  void follow(const Graph& graph);

  // In the file's order.
  [[nodiscard]] std::vector<std::string> names_of(const Node& node) const;

 private:
  struct Seen {
    TensorId output = kNoTensor;
    std::vector<TensorId> inputs;
    uint64_t weights = 0;  // their checksum
  };

  [[nodiscard]] std::map<TensorId, TensorId> heirs(const std::vector<Seen>& now) const;

  std::vector<Seen> seen_;
  std::map<std::string, size_t> places_;
  std::map<TensorId, std::map<size_t, std::string>> names_;  // by their places
};

// Names a tensor in a way that another compilation of the same model will repeat.
std::string tensor_key(const Graph& graph, TensorId tensor);

}  // namespace ocrc::compiler
