#include "compiler/import/folding.h"

#include "compiler/import/import.h"
#include "compiler/import/rearrange.h"
#include "compiler/reference/interpreter.h"

namespace ocrc::compiler {
namespace {

Value worked_out(Builder& builder, const Value& value) {
  if (as_constant(value) != nullptr) return value;
  const View view = builder.scaled(settle(builder, value));
  Graph graph = builder.graph();
  graph.nodes.push_back({"", Output{"", view.shape(), view.index_map()}, {view.tensor}});
  graph.remove_dead_nodes();
  limit_work(graph);
  return constant_value({fixed_sizes(view.shape()), false, interpret(graph, {}).ports[0]});
}

}  // namespace

void import_folding(const Site& site, const Import& import) {
  const OnnxNode& node = site.node();
  Graph graph;
  Scope own{site.opset(), Builder(graph)};
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (!site.has(i)) continue;
    if (!site.is_constant(i)) return import(site);
    own.values[node.inputs[i]] = {site.value(i), site.type(i)};
  }
  own.needed.insert(node.outputs.begin(), node.outputs.end());
  import(Site(node, own));
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (!own.values.contains(node.outputs[i])) continue;
    const Known& known = own.values.at(node.outputs[i]);
    Value value = worked_out(own.builder, known.value);
    for (const auto& [trail, along] : known.axes) {
      const Value count = worked_out(own.builder, own.counts.at(trail).value);
      value = slice(own.builder, value, along.axis, 0, as_constant(count)->as_ints()[0]);
    }
    site.define_as(known.type, value, i);
  }
}

}  // namespace ocrc::compiler
