// The ONNX operators that can be imported, a table for each family.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "compiler/import/site.h"

namespace ocrc::compiler {

using OperatorTable = std::map<std::string, std::function<void(const Site&)>>;

OperatorTable elementwise_operators();
OperatorTable product_operators();
OperatorTable reduction_operators();
OperatorTable resize_operators();
OperatorTable shape_operators();
OperatorTable window_operators();

// Two operands with broadcasting; folded when both are constants.
Value combine(Builder& builder, Function function, const Value& left, const Value& right);
// Softmax or LayerNorm over axes [first, last).
View normalise(Builder& builder, const View& view, int first, int last, AcrossChannels operation);

inline Value scalar_value(float value) {
  return std::make_shared<const Constant>(Constant{.shape = {}, .floats = {value}});
}

}  // namespace ocrc::compiler
