#include "compiler/import/control_flow.h"

#include <algorithm>
#include <utility>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/composer.h"
#include "compiler/import/import_nodes.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

std::vector<Known> import_branch(const Site& site, bool truth) {
  const OnnxGraph& branch = graph_of(site.node(), truth ? "then_branch" : "else_branch");
  if (branch.outputs.size() < site.node().outputs.size()) fail("a branch has too few outputs.");
  const InnerNames names(site.scope(), branch);
  return import_inner(site.scope(), branch);
}

// A model may have a branch for each size of input, and only one can suit the size in hand. A run
// that takes the other then fails, as it would in any runtime.
void guard(const Site& site, const Value& taken, const std::string& fault) {
  Builder& builder = site.builder();
  const View view = builder.scaled(settle(builder, taken));
  const std::string reason = formatted(
      "{} takes a branch that does not suit the plan's shapes: {} Check the inputs, or compile the "
      "model with another `--shape`.",
      site.node().description(), fault);
  builder.graph().nodes.push_back(
      {site.node().name,
       Output{reason, {}, view.index_map(), Type::kBool, Output::Role::kGuard},
       {view.tensor}});
  builder.note_items_are_mixed();
}

// Unless the condition is constant, both branches are computed.
void import_if(const Site& site) {
  Scope& scope = site.scope();
  const Known condition = condition_of(site.builder(), site.known(0));
  std::map<bool, std::vector<Known>> results;
  for (const bool truth : {true, false}) {
    if (const auto known = truth_of(condition)) {
      if (truth == *known) results[truth] = import_branch(site, truth);
      continue;
    }
    const Formula holds(&site.builder(), condition.value);
    const Value taken = (truth ? holds : holds.negation())
                            .then(Function::kMul, scope.taken.value_or(scalar_value(1)))
                            .value;
    const std::optional<Value> outer = std::exchange(scope.taken, taken);
    try {
      results[truth] = import_branch(site, truth);
    } catch (const InvalidGraph& error) {
      if (scope.is_in_loop || (!truth && results.empty())) throw;
      guard(site, taken, error.first_cause);
    }
    scope.taken = outer;
  }
  site.builder().set_origin(site.node().name);
  for (size_t i = 0; i < site.node().outputs.size(); ++i) {
    if (!site.wants(i)) continue;
    site.define_known(results.size() == 1
                          ? results.begin()->second[i]
                          : chosen(scope, condition, results[true][i], results[false][i]),
                      i);
  }
}

}  // namespace

const OnnxGraph& graph_of(const OnnxNode& node, const char* attribute) {
  if (!node.graphs.contains(attribute)) fail("\"{}\" is missing.", std::string_view(attribute));
  return *node.graphs.at(attribute);
}

InnerNames::InnerNames(Scope& scope, const OnnxGraph& graph) : scope_(&scope) {
  for (const OnnxInput& input : graph.inputs) hidden_.insert(scope.values.extract(input.name));
  for (const auto& [name, constant] : graph.initializers) {
    hidden_.insert(scope.values.extract(name));
    scope.values[name] = known_constant(constant);
  }
}

InnerNames::~InnerNames() {
  for (const auto& entry : hidden_) scope_->values.erase(entry.first);
  scope_->values.merge(hidden_);
}

std::vector<Known> import_inner(Scope& scope, const OnnxGraph& graph) {
  import_nodes(graph, scope);
  std::vector<Known> outputs;
  for (const std::string& name : graph.outputs) {
    if (!scope.values.contains(name)) fail("no node gives \"{}\".", name);
    outputs.push_back(scope.values.at(name));
  }
  return outputs;
}

Known condition_of(Builder& builder, const Known& known) {
  if (!product(shape_of(builder, known.value)).is(1)) fail("its condition must be one truth.");
  if (known.axes.contains(kItems) || known.doubled.contains(kItems)) builder.note_items_are_mixed();
  return {reshape(builder, known.value, {}), Type::kBool};
}

std::optional<bool> truth_of(const Known& condition) {
  const Constant* constant = as_constant(condition.value);
  return constant != nullptr ? std::optional(constant->as_floats()[0] != 0) : std::nullopt;
}

Known chosen(Scope& scope, const Known& condition, const Known& if_true, const Known& if_false) {
  if (const auto truth = truth_of(condition)) return *truth ? if_true : if_false;
  const auto is_counted = [](const Known& known) {
    return known.axes.upper_bound(kItems) != known.axes.end();
  };
  const Shape first = shape_of(scope.builder, if_true.value);
  const Shape second = shape_of(scope.builder, if_false.value);
  // Paddle writes one truth as a scalar in one branch, and as a list in the other.
  const bool are_alike = first == second || (product(first).is(1) && product(second).is(1));
  if (!are_alike || is_counted(if_true) || is_counted(if_false)) {
    fail(
        "the shape of a result, {} or {}, depends on a choice at run time.\n"
        "  Pad both to one shape, or make the condition constant.",
        to_string(first), to_string(second));
  }
  return Composer(scope)("Where", {condition, if_true, if_false});
}

OperatorTable control_operators() {
  using enum Operator::Kind;
  return {
      {"If",
       {import_if, "else_branch then_branch",
        "A constant condition, or branches with results of one shape.", kComposed}},
      {"Loop",
       {import_loop, "body",
        "A count or a condition that ends it within 4,096 passes, whatever the inputs are.",
        kComposed}},
  };
}

}  // namespace ocrc::compiler
