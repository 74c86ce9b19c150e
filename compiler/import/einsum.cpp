// Einsum, as sums and batched matrix products, from the left.
#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/products.h"
#include "compiler/import/rearrange.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

// A value with a letter for each axis.
struct Labelled {
  Value value;
  std::string letters;
};

bool has(std::string_view letters, char letter) {
  return letters.find(letter) != std::string::npos;
}

template <typename Test>
std::string those_of(std::string letters, const Test& test) {
  std::erase_if(letters, [&](char letter) { return !test(letter); });
  return letters;
}

// An ellipsis becomes digits, which count its axes from the last.
std::string spelt_out(std::string letters, size_t rank) {
  constexpr std::string_view kDigits = "9876543210";
  if (const size_t at = letters.find("..."); at != std::string::npos) {
    const size_t count = std::min(rank + 3 - letters.size(), kDigits.size());
    letters.replace(at, 3, kDigits.substr(kDigits.size() - count));
  }
  if (letters.size() != rank) fail("its equation does not suit its inputs.");
  if (std::set(letters.begin(), letters.end()).size() != rank)
    fail("a diagonal is not supported.\n  Export it as a product with a mask, and a sum.");
  return letters;
}

// With an axis for each of `groups`, whose letters merge.
Value grouped(Builder& builder, const Labelled& operand, const std::vector<std::string>& groups) {
  const Shape sizes = shape_of(builder, operand.value);
  Ints order;
  Shape shape(groups.size());
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const char letter : groups[i])
      shape[i] = shape[i] * sizes[order.emplace_back(operand.letters.find(letter))];
  }
  return reshape(builder, transpose(builder, operand.value, order), shape);
}

std::vector<std::string> singly(const std::string& letters) {
  std::vector<std::string> groups;
  for (const char letter : letters) groups.emplace_back(1, letter);
  return groups;
}

Labelled summed_to(Builder& builder, Labelled operand, const std::string& kept) {
  for (size_t axis = operand.letters.size(); axis-- > 0;) {
    if (has(kept, operand.letters[axis])) continue;
    Shape shape = shape_of(builder, operand.value);
    shape.erase(shape.begin() + static_cast<ptrdiff_t>(axis));
    operand.value = reshape(
        builder,
        reduce(builder, operand.value, AcrossChannels::Kind::kSum, {static_cast<int64_t>(axis)}),
        shape);
    operand.letters.erase(axis, 1);
  }
  return operand;
}

Labelled contracted(Builder& builder, Labelled left, Labelled right, const std::string& kept) {
  left = summed_to(builder, left, kept + right.letters);
  right = summed_to(builder, right, kept + left.letters);
  const std::string shared =
      those_of(left.letters, [&](char letter) { return has(right.letters, letter); });
  const auto is_own = [&](char letter) { return !has(shared, letter); };
  const std::string batch = those_of(shared, [&](char letter) { return has(kept, letter); });
  const std::string depth = those_of(shared, [&](char letter) { return !has(kept, letter); });
  const std::string rows = those_of(left.letters, is_own);
  const std::string columns = those_of(right.letters, is_own);
  const auto matrices = [&](const Labelled& operand, const std::string& first,
                            const std::string& second) {
    std::vector<std::string> groups = singly(batch);
    groups.insert(groups.end(), {first, second});
    return grouped(builder, operand, groups);
  };
  const Value a = matrices(left, rows, depth);
  const Value b = matrices(right, depth, columns);
  const Value result =
      depth.empty() ? combine(builder, Function::kMul, a, b) : multiply(builder, a, b);
  Shape shape = shape_of(builder, result);
  shape.resize(batch.size());
  for (const char letter : rows)
    shape.push_back(shape_of(builder, left.value)[left.letters.find(letter)]);
  for (const char letter : columns)
    shape.push_back(shape_of(builder, right.value)[right.letters.find(letter)]);
  return {reshape(builder, result, shape), batch + rows + columns};
}

}  // namespace

Equation equation_of(const Site& site) {
  std::string text = site.node().text("equation", "");
  std::erase(text, ' ');
  const size_t arrow = text.find("->");
  Equation equation;
  const std::string inputs = text.substr(0, arrow) + ",";
  std::string all;
  for (size_t start = 0; start < inputs.size(); start = inputs.find(',', start) + 1) {
    all += equation.inputs.emplace_back(
        spelt_out(inputs.substr(start, inputs.find(',', start) - start),
                  site.shape(equation.inputs.size()).size()));
  }
  const std::set<char> letters(all.begin(), all.end());
  const std::string digits =
      those_of({letters.rbegin(), letters.rend()}, [](char letter) { return letter <= '9'; });
  if (arrow == std::string::npos) {
    equation.output = digits + those_of({letters.begin(), letters.end()}, [&](char letter) {
                        return letter > '9' && std::ranges::count(all, letter) == 1;
                      });
    return equation;
  }
  const std::string output = text.substr(arrow + 2);
  equation.output =
      spelt_out(output, has(output, '.') ? output.size() + digits.size() - 3 : output.size());
  if (!std::ranges::all_of(equation.output, [&](char letter) { return letters.contains(letter); }))
    fail("its equation does not suit its inputs.");
  return equation;
}

void import_einsum(const Site& site) {
  Builder& builder = site.builder();
  builder.mixes_only(0, 0);  // an axis that is summed leaves no trail
  const auto [inputs, output] = equation_of(site);
  Labelled result{site.value(0), inputs[0]};
  for (size_t i = 1; i < inputs.size(); ++i) {
    std::string kept = output;
    for (size_t later = i + 1; later < inputs.size(); ++later) kept += inputs[later];
    result = contracted(builder, result, {site.value(i), inputs[i]}, kept);
  }
  site.define(grouped(builder, summed_to(builder, result, output), singly(output)));
}

}  // namespace ocrc::compiler
