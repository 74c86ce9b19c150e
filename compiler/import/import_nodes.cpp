#include "compiler/import/import_nodes.h"

#include <algorithm>
#include <ranges>

#include "compiler/error.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

bool any_in(const std::vector<std::string>& names, const std::set<std::string>& set) {
  return std::ranges::any_of(names, [&](const std::string& name) { return set.contains(name); });
}

// Every node of a branch is imported.
void note_needed(const OnnxGraph& graph, bool branch, std::set<std::string>& needed) {
  needed.insert(graph.outputs.begin(), graph.outputs.end());
  for (const OnnxNode& node : std::views::reverse(graph.nodes)) {
    if (!branch && !any_in(node.outputs, needed)) continue;
    needed.insert(node.inputs.begin(), node.inputs.end());
    needed.erase("");
    for (const auto& entry : node.graphs) note_needed(*entry.second, true, needed);
  }
}

// Nodes of one type with one fault share a paragraph.
class Faults {
 public:
  void add(const OnnxNode& node, std::string text) {
    if (text.find('\n') == std::string::npos) {
      text += "\n  Check the model with onnx.checker, and export it again.";
    }
    const auto same = std::ranges::find_if(faults_, [&](const Fault& fault) {
      return fault.nodes[0]->type == node.type && fault.text == text;
    });
    (same != faults_.end() ? *same : faults_.emplace_back(Fault{text, {}})).nodes.push_back(&node);
  }

  [[nodiscard]] bool empty() const { return faults_.empty(); }

  [[nodiscard]] std::string message() const {
    constexpr size_t kMostNamed = 12;
    std::string message;
    for (const auto& [text, nodes] : faults_) {
      message += formatted("{}{}: {}", message.empty() ? "" : "\n", nodes[0]->description(), text);
      for (size_t i = 1; i < std::min(nodes.size(), kMostNamed); ++i) {
        message += formatted("{}\"{}\"", i == 1 ? "\n  The same goes for " : ", ", nodes[i]->name);
      }
      if (nodes.size() > kMostNamed)
        message += formatted(" and {} more", nodes.size() - kMostNamed);
      if (nodes.size() > 1) message += ".";
    }
    return message;
  }

 private:
  struct Fault {
    std::string text;
    std::vector<const OnnxNode*> nodes;
  };
  std::vector<Fault> faults_;
};

}  // namespace

void import_nodes(const OnnxGraph& graph, Scope& scope) {
  note_needed(graph, false, scope.needed);
  Faults faults;
  std::set<std::string> lost;  // the values that depend on a node with a fault
  for (const OnnxNode& node : graph.nodes) {
    if (!any_in(node.outputs, scope.needed)) continue;
    scope.builder.set_origin(node.name);
    try {
      if (!any_in(node.inputs, lost) && (node.graphs.empty() || lost.empty())) {
        import_node(Site(node, scope));
        continue;
      }
      check_node(node);
    } catch (const UserError& error) {
      faults.add(node, error.what());
    } catch (const GranuleTooSmall& small) {
      if (faults.empty()) throw GranuleTooSmall{node.description() + ": " + small.reason};
    }
    lost.insert(node.outputs.begin(), node.outputs.end());
    lost.erase("");
  }
  if (!faults.empty()) throw UserError(faults.message());
}

}  // namespace ocrc::compiler
