// Matrix products of values of any kind.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

// As NumPy's matmul, for operands of at least two dimensions.
Value multiply(Builder& builder, const Value& left, const Value& right);

// Of an Einsum: a letter for each axis.
struct Equation {
  std::vector<std::string> inputs;
  std::string output;
};

Equation equation_of(const Site& site);
void import_einsum(const Site& site);

}  // namespace ocrc::compiler
