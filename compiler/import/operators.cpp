#include "compiler/import/operators.h"

#include <algorithm>
#include <sstream>

#include "compiler/error.h"
#include "compiler/import/folding.h"
#include "compiler/import/trails.h"

namespace ocrc::compiler {
namespace {

const OperatorTable& all_operators() {
  static const OperatorTable table = [] {
    OperatorTable all;
    for (OperatorTable family :
         {attention_operators(), constant_operators(), control_operators(), elementwise_operators(),
          index_operators(), logic_operators(), normalisation_operators(), product_operators(),
          quantised_operators(), ranking_operators(), recurrent_operators(), reduction_operators(),
          resize_operators(), sampling_operators(), shape_operators(), window_operators()}) {
      all.merge(family);
    }
    return all;
  }();
  return table;
}

using Words = std::vector<std::string>;

Words split(std::string_view text, char separator) {
  std::istringstream stream{std::string(text)};
  Words words;
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

// Each attribute's values, or none where any will do.
std::map<std::string, Words> attributes_of(const Operator& known) {
  std::map<std::string, Words> attributes;
  for (const std::string& entry : split(known.attributes, ' ')) {
    const Words sides = split(entry, '=');
    attributes[sides[0]] = sides.size() > 1 ? split(sides[1], '|') : Words{};
  }
  return attributes;
}

std::string alternatives(const Words& values) {
  std::string text;
  for (const std::string& value : values) {
    text += (text.empty() ? "" : &value == &values.back() ? " or " : ", ") + value;
  }
  return text;
}

constexpr std::string_view kManualHead = R"(# Operators

The ONNX operators that `ocrc compile` takes, from opset 7 to {}. This page is written from the
compiler's own table; [networks.md](networks.md) has the rest of what a model may hold.

A node with any other operator, attribute or value is refused by name. A *constant* is a weight, or
what elementwise and shape operators make of weights and shapes alone. *Fixed sizes* come from the
model or from `--shape`. An *image* is one item of 1-D or 2-D pixels: its batch size is open, or 1.

| operator | attributes | limits |
|---|---|---|
)";

}  // namespace

void check_node(const OnnxNode& node) {
  const auto known = all_operators().find(node.type);
  if (known == all_operators().end()) {
    fail(
        "this operator is not supported.\n"
        "  Export the model without it; docs/reference/operators.md lists those supported.");
  }
  const auto attributes = attributes_of(known->second);
  const auto check = [&](const std::string& name, const auto& value) {
    if (!attributes.contains(name)) {
      fail(
          "attribute \"{}\" is not supported.\n"
          "  Export the model without it, at an opset from 7 to {}.",
          name, kNewestOpset);
    }
    const Words& values = attributes.at(name);
    if (!values.empty() && values[0] != "any" && std::ranges::count(values, value()) == 0) {
      fail("{} \"{}\" is not supported.\n  Export the model for inference, with {} {}.", name,
           value(), name, alternatives(values));
    }
  };
  for (const auto& entry : node.texts) {
    for (const std::string& text : entry.second.empty() ? Words{""} : split(entry.second, ','))
      check(entry.first, [&] { return text; });
    // Every attribute that is text lists its values. Any other would be read as absent.
    if (attributes.at(entry.first).empty())
      fail("attribute \"{}\" has the wrong type.", entry.first);
  }
  for (const auto& entry : node.numbers) {
    check(entry.first, [&] { return formatted("{}", node.integer(entry.first, 0)); });
  }
}

void import_node(const Site& site) {
  const OnnxNode& node = site.node();
  check_node(node);
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (site.has(i) && std::ranges::count(node.outputs, node.inputs[i]) > 0) {
      fail("\"{}\" is both its input and its output.", node.inputs[i]);
    }
    if (!site.has(i) || !site.is_constant(i) || site.constant(i).odd_type.empty()) continue;
    fail("input \"{}\" has type {}, which is not supported.\n  Export it as float32 or int64.",
         node.inputs[i], site.constant(i).odd_type);
  }
  const Operator& known = all_operators().at(node.type);
  const auto fold = [&](const Site& own) { import_folding(own, known.import); };
  import_following_trails(site, known.kind == Operator::Kind::kFolded ? Import(fold) : known.import,
                          known.kind == Operator::Kind::kComposed);
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (site.wants(i) && !site.has_defined(i)) {
      fail("output {}, \"{}\", is not supported.\n  Export the model without using it.", i,
           node.outputs[i]);
    }
  }
}

std::string operator_manual() {
  std::string text = formatted(kManualHead, kNewestOpset);
  for (const auto& [type, known] : all_operators()) {
    std::string listed;
    for (const auto& [name, values] : attributes_of(known)) {
      listed += formatted("{}`{}`", listed.empty() ? "" : ", ", name);
      if (!values.empty()) listed += formatted(" ({})", alternatives(values));
    }
    text += formatted("| `{}` | {} | {} |\n", type, listed, known.limits);
  }
  return text;
}

}  // namespace ocrc::compiler
