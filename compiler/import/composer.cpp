#include "compiler/import/composer.h"

#include "compiler/import/operators.h"

namespace ocrc::compiler {

Composer::Operands Composer::several(OnnxNode node, const Operands& operands,
                                     const std::vector<bool>& wanted) const {
  const auto name = [&] {
    return formatted("(operand {} of {})", ++scope_->made_names, node.type);
  };
  node.inputs.clear();
  node.outputs.clear();
  for (const auto& operand : operands) {
    node.inputs.push_back(operand ? name() : "");
    if (operand) scope_->define(node.inputs.back(), *operand);
  }
  for (const bool is_wanted : wanted) {
    node.outputs.push_back(name());
    if (is_wanted) scope_->needed.insert(node.outputs.back());
  }
  import_node(Site(node, *scope_));
  Operands results;
  for (const std::string& output : node.outputs) {
    results.emplace_back();
    if (scope_->needed.erase(output) != 0) results.back() = scope_->values.at(output);
    scope_->values.erase(output);
  }
  for (const std::string& input : node.inputs) scope_->values.erase(input);
  return results;
}

Known Composer::operator()(const OnnxNode& node, const Operands& operands) const {
  return several(node, operands, {true})[0].value_or(Known{});
}

Known Composer::operator()(const std::string& type, const Operands& operands,
                           const std::map<std::string, int64_t>& attributes) const {
  OnnxNode node{.type = type};
  for (const auto& [name, value] : attributes)
    node.numbers[name] = std::make_shared<const Constant>(integers({}, {value}));
  return (*this)(node, operands);
}

}  // namespace ocrc::compiler
