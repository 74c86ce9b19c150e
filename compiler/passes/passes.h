// The passes that rewrite the IR, one a file. Each keeps the graph's results, and may leave dead
// nodes behind for optimise() to remove.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/ir/graph.h"

namespace ocrc::compiler {

// Replaces the seven steps that exporters write for LayerNorm with one node.
// Runs before merge_pointwise, while each step is still a node of its own.
void raise_layer_norm(Graph& graph);

// Moves depth-to-space past per-pixel work, so that a head of transposed convolutions becomes
// 1x1 convolutions that can fuse, and one rearrangement at the end.
void sink_depth_to_space(Graph& graph);

// Folds multiplications and additions of constants, BatchNormalization among them, into the
// convolution before them or the 1x1 convolution after. Runs before merge_pointwise.
void fold_affine(Graph& graph);

// Turns the sum of two convolutions of one input into one, where one window holds the other.
// Runs before merge_pointwise.
void merge_parallel_convs(Graph& graph);

// Folds a choice of channels into the convolution before or after it.
void fold_selects(Graph& graph);

// Turns a Concat of like convolutions of one input, such as attention's three, into one.
void merge_joined_convs(Graph& graph);

// Joins pointwise nodes into one expression wherever nothing else reads what lies between.
void merge_pointwise(Graph& graph);

// Finds GELU, SiLU and hard-swish in merged expressions, however an exporter spelt them.
void raise_activations(Graph& graph);

// Three channels fill less than half a channel group. Where a stride-2 convolution is all that
// reads an input, packs 2x2 pixels into one, and the convolution's work and traffic halve.
void block_inputs(Graph& graph);

// A Concat needs no kernel: its parts stay apart, or are written straight into its result. This
// chooses which. A tensor can lie in one place only, so any further Concat of it gets a copy.
void isolate_concat_parts(Graph& graph);

// A run of whole channel groups needs no kernel either, unless it is a part of a Concat.
void slice_in_place(Graph& graph);

using PassObserver = std::function<void(const std::string& pass, const Graph& graph)>;

// Runs them all, in order.
void optimise(Graph& graph, const PassObserver& after_each = {});
std::vector<std::string> rewriting_pass_names();

}  // namespace ocrc::compiler
