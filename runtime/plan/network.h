// Plain networks: tensors in, tensors out.
#pragma once

#include <cstdint>

#include "runtime/plan/context.h"

namespace ocrc::runtime {

struct Tensors {
  Vector<ocrc_tensor> tensors;
  // What they point into.
  Vector<float> values;
  Vector<uint64_t> integers;
  // Working memory, kept for the next run.
  Vector<ocrc_tensor> of_ports;  // the whole batch's tensor for each port
  Vector<uint32_t> item_granules;
};

uint32_t port_count(const fb::Program& network, bool output);
Status describe_port(const fb::Program& network, bool output, uint32_t index, ocrc_port_info& info);
Status output_shape(const fb::Program& network, Span<const ocrc_tensor> inputs, uint32_t index,
                    ocrc_tensor& output);

// Takes as many passes as the batch needs, each halved `halvings` times to save memory.
Status run_network(Context& context, const Program& network, Span<const ocrc_tensor> inputs,
                   uint32_t halvings, Tensors& outputs);

}  // namespace ocrc::runtime
