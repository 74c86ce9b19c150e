#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

using enum Function;

bool near(float value, float wanted) {
  return std::abs(value - wanted) <= 1e-5F * std::abs(wanted);
}

// term * scale + shift, with every scalar step peeled off `term`.
struct Line {
  int term;
  float scale = 1;
  float shift = 0;
};

class Matcher {
 public:
  explicit Matcher(const Expression& expression) : terms_(&expression.terms) {}

  // What `root` is, if it is one of the activations: the function and its argument.
  [[nodiscard]] std::optional<std::pair<Function, int>> activation(int root) const {
    // Each is x times a gate of x, with constant factors anywhere in the product.
    const Line product = peel(root);
    if (at(product.term).function != kMul || product.shift != 0) return std::nullopt;
    const int left = at(product.term).left;
    const int right = at(product.term).right;
    for (const auto& [first, second] : {std::pair{left, right}, {right, left}}) {
      // The argument may itself be scaled, so try it as written too.
      for (const Line& x : {Line{first}, peel(first)}) {
        if (x.shift != 0) continue;
        Line gate = peel(second);
        gate.scale *= product.scale * x.scale;
        gate.shift *= product.scale * x.scale;
        if (const auto function = gated_by(gate, x.term)) return std::pair{*function, x.term};
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const Term& at(int index) const { return (*terms_)[index]; }

  [[nodiscard]] std::optional<float> scalar_operand(int index, Function function) const {
    if (at(index).function != function || !at(at(index).right).is_scalar()) return std::nullopt;
    return at(at(index).right).values[0];
  }

  [[nodiscard]] Line peel(int index, int stop = -1) const {
    Line line{index};
    for (; line.term != stop; line.term = at(line.term).left) {
      if (const auto factor = scalar_operand(line.term, kMul)) {
        line.scale *= *factor;
      } else if (const auto divisor = scalar_operand(line.term, kDiv)) {
        line.scale /= *divisor;
      } else if (const auto addend = scalar_operand(line.term, kAdd)) {
        line.shift += line.scale * *addend;
      } else {
        break;
      }
    }
    return line;
  }

  [[nodiscard]] bool is_line_of(int index, int x, float scale, float shift) const {
    const Line line = peel(index, x);
    return line.term == x && near(line.scale, scale) && near(line.shift, shift);
  }

  [[nodiscard]] std::optional<Function> gated_by(const Line& gate, int x) const {
    const Term& core = at(gate.term);
    if (core.function == kErf && near(gate.scale, 0.5F) && near(gate.shift, 0.5F) &&
        is_line_of(core.left, x, 1 / std::numbers::sqrt2_v<float>, 0)) {
      return kGelu;
    }
    if (gate.shift != 0) return std::nullopt;
    if (core.function == kSigmoid && near(gate.scale, 1) && core.left == x) return kSilu;
    const auto top = scalar_operand(gate.term, kMin);
    if (top && near(gate.scale * *top, 1) && scalar_operand(core.left, kMax) == 0.0F &&
        is_line_of(at(core.left).left, x, *top / 6, *top / 2)) {
      return kHardSwish;
    }
    return std::nullopt;
  }

  const std::vector<Term>* terms_;
};

}  // namespace

void raise_activations(Graph& graph) {
  for (Node& node : graph.nodes) {
    if (node.expression() == nullptr) continue;
    Expression expression = *node.expression();
    const int last = static_cast<int>(expression.terms.size()) - 1;
    for (int index = 0; index <= last; ++index) {
      if (const auto found = Matcher(expression).activation(index)) {
        expression.terms[index] = {.function = found->first, .left = found->second};
      }
    }
    node.set_expression(expression.rooted_at(last));
  }
}

}  // namespace ocrc::compiler
