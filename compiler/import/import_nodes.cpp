#include "compiler/import/import_nodes.h"

#include <algorithm>
#include <ranges>

#include "compiler/error.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

template <typename Names>
bool any_in(const Names& names, const std::set<std::string>& set) {
  return std::ranges::any_of(names, [&](const std::string& name) { return set.contains(name); });
}

void note_needed(const OnnxGraph& graph, std::set<std::string>& needed) {
  needed.insert(graph.outputs.begin(), graph.outputs.end());
  for (const OnnxNode& node : std::views::reverse(graph.nodes)) {
    if (any_in(node.outputs, needed)) needed.merge(names_read_by(node));
  }
}

// Nodes of one type with one fault share a paragraph.
class Faults {
 public:
  // A fault that comes with no advice is one that no runtime would accept.
  void add(const OnnxNode& node, const UserError& error) {
    std::string text = error.what();
    const auto* invalid = dynamic_cast<const InvalidGraph*>(&error);
    const bool has_advice = text.find('\n') != std::string::npos;
    if (faults_.empty())
      cause_ = invalid != nullptr ? invalid->first_cause : node.description() + ": " + text;
    are_all_invalid_ = are_all_invalid_ && (invalid != nullptr || !has_advice);
    if (!has_advice) text += "\n  Check the model with onnx.checker, and export it again.";
    const auto same = std::ranges::find_if(faults_, [&](const Fault& fault) {
      return fault.nodes[0]->type == node.type && fault.text == text;
    });
    (same != faults_.end() ? *same : faults_.emplace_back(Fault{text, {}})).nodes.push_back(&node);
  }

  // Finds what can be found without its inputs.
  void check(const OnnxNode& node) {
    try {
      check_node(node);
    } catch (const UserError& error) {
      add(node, error);
    }
    for (const auto& entry : node.graphs) {
      for (const OnnxNode& inner : entry.second->nodes) check(inner);
    }
  }

  // `message` has the faults of the inputs.
  void report(std::string message) const {
    constexpr size_t kMostNamed = 12;
    const bool is_invalid = are_all_invalid_ && message.empty();
    for (const auto& [text, nodes] : faults_) {
      message += formatted("{}{}: {}", message.empty() ? "" : "\n", nodes[0]->description(), text);
      for (size_t i = 1; i < std::min(nodes.size(), kMostNamed); ++i) {
        message += formatted("{}\"{}\"", i == 1 ? "\n  The same goes for " : ", ", nodes[i]->name);
      }
      if (nodes.size() > kMostNamed)
        message += formatted(" and {} more", nodes.size() - kMostNamed);
      if (nodes.size() > 1) message += ".";
    }
    if (message.empty()) return;
    if (is_invalid) throw InvalidGraph(message, cause_);
    throw UserError(message);
  }

 private:
  struct Fault {
    std::string text;
    std::vector<const OnnxNode*> nodes;
  };
  std::vector<Fault> faults_;
  bool are_all_invalid_ = true;
  std::string cause_;
};

}  // namespace

std::set<std::string> names_read_by(const OnnxNode& node) {
  std::set<std::string> names(node.inputs.begin(), node.inputs.end());
  for (const auto& entry : node.graphs) note_needed(*entry.second, names);
  names.erase("");
  return names;
}

void import_nodes(const OnnxGraph& graph, Scope& scope,
                  const std::map<std::string, std::string>& lost_inputs) {
  note_needed(graph, scope.needed);
  Faults faults;
  std::string of_inputs;
  std::set<std::string> lost;  // the values that depend on a fault
  for (const auto& [name, fault] : lost_inputs) {
    lost.insert(name);
    of_inputs += formatted("{}input \"{}\": {}", of_inputs.empty() ? "" : "\n", name, fault);
  }
  for (const OnnxNode& node : graph.nodes) {
    if (!any_in(node.outputs, scope.needed)) continue;
    scope.builder.set_origin(node.name);
    try {
      if (lost.empty() || !any_in(names_read_by(node), lost)) {
        import_node(Site(node, scope));
        continue;
      }
      faults.check(node);
    } catch (const UserError& error) {
      faults.add(node, error);
    } catch (const GranuleTooSmall& small) {
      if (lost.empty()) throw GranuleTooSmall{node.description() + ": " + small.reason};
    }
    lost.insert(node.outputs.begin(), node.outputs.end());
    lost.erase("");
  }
  faults.report(of_inputs);
}

}  // namespace ocrc::compiler
