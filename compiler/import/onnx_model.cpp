#include "compiler/import/onnx_model.h"

#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

const Constant& scalar_attribute(const OnnxNode& node, const std::string& attribute) {
  const Constant& value = *node.numbers.at(attribute);
  if (value.size() != 1) fail("attribute \"{}\" must be one number.", attribute);
  return value;
}

}  // namespace

std::string OnnxNode::description() const { return formatted("node \"{}\" ({})", name, type); }

int64_t OnnxNode::integer(const std::string& attribute, int64_t otherwise) const {
  return has(attribute) ? scalar_attribute(*this, attribute).as_ints()[0] : otherwise;
}

Ints OnnxNode::integers(const std::string& attribute, Ints otherwise) const {
  return has(attribute) ? numbers.at(attribute)->as_ints() : std::move(otherwise);
}

float OnnxNode::real(const std::string& attribute, float otherwise) const {
  return has(attribute) ? scalar_attribute(*this, attribute).as_floats()[0] : otherwise;
}

std::string OnnxNode::text(const std::string& attribute, const std::string& otherwise) const {
  return texts.contains(attribute) ? texts.at(attribute) : otherwise;
}

}  // namespace ocrc::compiler
