// Which buffer holds each tensor, and which ports a program has.
#pragma once

#include <map>
#include <vector>

#include "compiler/schedule/kernel.h"

namespace ocrc::compiler {

// The parts of a Concat lie inside its result, and a slice inside its input, as ranges of each
// pixel's channel groups.
struct Placement {
  int buffer = 0;
  int first_group = 0;
  int pixel_groups = 0;
};

// What a kernel leaves for the next one to combine: sums for a Mean, records for an ArgMax.
struct Partials {
  int buffer = 0;
  int tile_pixels = 0;  // in each sum
  int records = 0;      // for each pixel
};

class Storage {
 public:
  explicit Storage(const Graph& graph);

  // Makes the tensor's buffer on first use.
  Placement place(TensorId tensor);
  int add_buffer(int64_t bytes_per_cell);
  [[nodiscard]] const std::vector<int64_t>& buffer_bytes() const { return buffer_bytes_; }

  [[nodiscard]] const std::vector<Port>& ports() const { return ports_; }
  // The first of the ports that a node reads or writes.
  [[nodiscard]] int port_of(const Node& node) const;

  std::map<const Node*, Partials> partials;

 private:
  const Graph* graph_;
  std::map<TensorId, Placement> placements_;
  std::vector<int64_t> buffer_bytes_;
  std::vector<Port> ports_;
};

int64_t bytes_per_cell(const Tensor& tensor);

}  // namespace ocrc::compiler
