#include "compiler/backends/vulkan/expression_code.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace ocrc::compiler {
namespace {

std::string statements(const Expression& expression, std::string_view type,
                       const std::function<std::string(const Term&)>& leaf) {
  std::string text;
  for (size_t i = 0; i < expression.terms.size(); ++i) {
    const Term& term = expression.terms[i];
    const std::string value = term.left < 0
                                  ? leaf(term)
                                  : formatted("op_{}(v{}{})", name_of(term.function), term.left,
                                              term.right < 0 ? "" : formatted(", v{}", term.right));
    text += formatted("  const {} v{} = {};\n", type, i, value);
  }
  return text;
}

std::string read_code(KernelWriter& writer, const Term& term, const Tensor& result) {
  const Tensor& source = writer.tensor(term.tensor);
  std::string pixel = "place.pixel";
  if (source.pixels().is(1)) {
    pixel = "place.item";
  } else if (term.upsample != Pair{1, 1}) {
    pixel = formatted("place.row / {} * {} + place.column / {}", term.upsample[0],
                      Literal(source.columns).text, term.upsample[1]);
  }
  const std::string name = writer.bind_input(term.tensor);
  return source.channels == result.channels ? formatted("Group({}_load({}, group))", name, pixel)
                                            : formatted("splat({}_element({}, 0))", name, pixel);
}

// Those that kernels/parts/math.glsl has in packed FP16: none can overflow on the way.
bool has_half_form(const Term& term, const Target& target) {
  using enum Function;
  if (term.function == kGelu) return target.half_tanh;
  constexpr std::array kPacked{kRead, kHardSwish, kMin, kMax};
  return term.function == kConstant ? std::abs(term.values[0]) < 1e4F
                                    : std::ranges::count(kPacked, term.function) > 0;
}

}  // namespace

void write_epilogue(KernelWriter& writer, std::string_view name, const Stage& stage) {
  const std::string body =
      statements(stage.epilogue, "Group", [&](const Term& term) -> std::string {
        if (term.is_scalar()) return formatted("splat({})", Literal(term.values[0]).text);
        if (term.function == Function::kConstant) {
          return formatted("float_weights({}, group)", writer.add_floats(term.values));
        }
        return term.tensor == stage.value() ? "value"
                                            : read_code(writer, term, writer.tensor(stage.result));
      });
  writer.write(formatted("Group {}(Place place, uint group, Group value) {{\n{}  return v{};\n}}\n",
                         name, body, stage.epilogue.terms.size() - 1));
}

void write_half_activation(KernelWriter& writer, std::string_view name,
                           const Expression& activation) {
  const bool packed = std::ranges::all_of(
      activation.terms, [&](const Term& term) { return has_half_form(term, writer.target()); });
  const std::string_view type = packed ? "f16vec2" : "vec4";
  const std::string body = statements(activation, type, [&](const Term& term) -> std::string {
    if (term.is_scalar()) return formatted("{}({})", type, Literal(term.values[0]).text);
    return packed ? "value" : "vec4(value.xyxy)";
  });
  writer.write(formatted("f16vec2 {}(f16vec2 value) {{\n{}  return f16vec2(v{}.xy);\n}}\n", name,
                         body, activation.terms.size() - 1));
}

}  // namespace ocrc::compiler
