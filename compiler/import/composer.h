// Imports an operator as a few others.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

class Composer {
 public:
  // An optional input may be left out.
  using Operands = std::vector<std::optional<Known>>;

  explicit Composer(Scope& scope) : scope_(&scope) {}

  // `node` gives the type and the attributes. Only the `wanted` outputs have values.
  [[nodiscard]] Operands several(OnnxNode node, const Operands& operands,
                                 const std::vector<bool>& wanted) const;
  [[nodiscard]] Known operator()(const OnnxNode& node, const Operands& operands) const;
  [[nodiscard]] Known operator()(const std::string& type, const Operands& operands,
                                 const std::map<std::string, int64_t>& attributes = {}) const;

 private:
  Scope* scope_;
};

}  // namespace ocrc::compiler
