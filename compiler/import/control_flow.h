// What If and Loop share: graphs inside nodes.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

const OnnxGraph& graph_of(const OnnxNode& node, const char* attribute);

// Defines a graph's inputs and initializers, which may hide outer values for as long as it lives.
class InnerNames {
 public:
  InnerNames(Scope& scope, const OnnxGraph& graph);
  ~InnerNames();
  InnerNames(const InnerNames&) = delete;
  InnerNames& operator=(const InnerNames&) = delete;

 private:
  Scope* scope_;
  std::map<std::string, Known> hidden_;
};

// Imports the nodes, and returns the outputs.
std::vector<Known> import_inner(Scope& scope, const OnnxGraph& graph);

// One truth, as a scalar. It decides for the whole batch.
Known condition_of(Builder& builder, const Known& known);
// Empty unless it is constant.
std::optional<bool> truth_of(const Known& condition);
// The two must have the same shape, unless the condition is constant.
Known chosen(Scope& scope, const Known& condition, const Known& if_true, const Known& if_false);

void import_loop(const Site& site);

}  // namespace ocrc::compiler
