// The ONNX operators that can be imported, a table for each family.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "compiler/import/site.h"

namespace ocrc::compiler {

constexpr int64_t kNewestOpset = 29;

struct Operator {
  enum class Kind : uint8_t {
    kPlain,
    kFolded,    // with constant inputs, the interpreter works its results out
    kComposed,  // it is imported as other operators
  };

  Import import;
  // Every attribute that it takes, with its only values if it is limited: "axis mode=edge|wrap".
  std::string attributes{};
  std::string_view limits{};  // for the manual
  Kind kind = Kind::kPlain;
};

using OperatorTable = std::map<std::string, Operator>;

OperatorTable attention_operators();
OperatorTable constant_operators();
OperatorTable control_operators();
OperatorTable elementwise_operators();
OperatorTable index_operators();
OperatorTable logic_operators();
OperatorTable normalisation_operators();
OperatorTable product_operators();
OperatorTable quantised_operators();
OperatorTable ranking_operators();
OperatorTable recurrent_operators();
OperatorTable reduction_operators();
OperatorTable resize_operators();
OperatorTable sampling_operators();
OperatorTable shape_operators();
OperatorTable window_operators();

// Those of every recurrent layer, and its `own`.
std::string recurrent_attributes(std::string_view own);

// Throws UserError for an operator or an attribute that is not supported, whatever its inputs.
void check_node(const OnnxNode& node);
// Checks the node, and defines its outputs.
void import_node(const Site& site);

// The text of docs/reference/operators.md.
std::string operator_manual();

}  // namespace ocrc::compiler
