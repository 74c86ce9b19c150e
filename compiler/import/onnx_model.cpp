#include "compiler/import/onnx_model.h"

#include <onnx/onnx_pb.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

using onnx::TensorProto;

// A tensor's elements are either packed in raw_data or listed in a field of a wider type.
template <typename Stored, typename Listed>
std::vector<Stored> elements(const TensorProto& tensor, const Listed& listed) {
  if (!tensor.has_raw_data()) return {listed.begin(), listed.end()};
  std::vector<Stored> values(tensor.raw_data().size() / sizeof(Stored));
  if (!values.empty()) {
    std::memcpy(values.data(), tensor.raw_data().data(), values.size() * sizeof(Stored));
  }
  return values;
}

template <typename Values>
Constant float_constant(Ints shape, const Values& values) {
  return {.shape = std::move(shape), .floats = {values.begin(), values.end()}};
}

template <typename Values>
Constant integer_constant(Ints shape, const Values& values) {
  Constant constant{std::move(shape), true};
  for (const int64_t value : values) constant.integers.push_back({value});
  return constant;
}

Constant decode(const TensorProto& tensor) {
  const Ints shape(tensor.dims().begin(), tensor.dims().end());
  switch (tensor.data_type()) {
    case TensorProto::FLOAT:
      return float_constant(shape, elements<float>(tensor, tensor.float_data()));
    case TensorProto::DOUBLE:
      return float_constant(shape, elements<double>(tensor, tensor.double_data()));
    case TensorProto::FLOAT16: {
      Constant constant{shape};
      for (const uint16_t bits : elements<uint16_t>(tensor, tensor.int32_data())) {
        constant.floats.push_back(static_cast<float>(std::bit_cast<_Float16>(bits)));
      }
      return constant;
    }
    case TensorProto::INT64:
      return integer_constant(shape, elements<int64_t>(tensor, tensor.int64_data()));
    case TensorProto::INT32:
      return integer_constant(shape, elements<int32_t>(tensor, tensor.int32_data()));
    case TensorProto::BOOL:
    case TensorProto::UINT8:
      return integer_constant(shape, elements<uint8_t>(tensor, tensor.int32_data()));
    case TensorProto::INT8:
      return integer_constant(shape, elements<int8_t>(tensor, tensor.int32_data()));
    default:
      fail(
          "tensor \"{}\" has element type {}, which is not supported.\n"
          "  Export the model with float32 weights.",
          tensor.name(), tensor.data_type());
  }
}

SharedConstant share(Constant constant) { return std::make_shared<Constant>(std::move(constant)); }

SharedConstant read_tensor(const TensorProto& tensor) {
  if (tensor.data_location() == TensorProto::EXTERNAL) {
    fail(
        "tensor \"{}\" is stored in another file, which is not supported.\n"
        "  Save the model as one file (save_as_external_data=False).",
        tensor.name());
  }
  Constant constant = decode(tensor);
  if (std::cmp_not_equal(constant.size(), element_count(constant.shape))) {
    fail(
        "the data of tensor \"{}\" does not match its shape.\n  Download or export the model "
        "again.",
        tensor.name());
  }
  return share(std::move(constant));
}

OnnxNode read_node(const onnx::NodeProto& proto) {
  const bool standard = proto.domain().empty() || proto.domain() == "ai.onnx";
  OnnxNode node;
  node.type = standard ? proto.op_type() : proto.domain() + "." + proto.op_type();
  node.inputs.assign(proto.input().begin(), proto.input().end());
  node.outputs.assign(proto.output().begin(), proto.output().end());
  node.name = proto.name().empty() && !node.outputs.empty() ? node.outputs[0] : proto.name();
  for (const onnx::AttributeProto& attribute : proto.attribute()) {
    const std::string& name = attribute.name();
    switch (attribute.type()) {
      case onnx::AttributeProto::INT:
        node.numbers[name] = share(integer_constant({}, std::array{attribute.i()}));
        break;
      case onnx::AttributeProto::INTS:
        node.numbers[name] = share(integer_constant({attribute.ints_size()}, attribute.ints()));
        break;
      case onnx::AttributeProto::FLOAT:
        node.numbers[name] = share(float_constant({}, std::array{attribute.f()}));
        break;
      case onnx::AttributeProto::FLOATS:
        node.numbers[name] = share(float_constant({attribute.floats_size()}, attribute.floats()));
        break;
      case onnx::AttributeProto::TENSOR:
        node.numbers[name] = read_tensor(attribute.t());
        break;
      case onnx::AttributeProto::STRING:
        node.texts[name] = attribute.s();
        break;
      default:
        break;  // only operators that are refused anyway have other kinds
    }
  }
  return node;
}

OnnxInput read_input(const onnx::ValueInfoProto& proto) {
  const auto& type = proto.type().tensor_type();
  if (!is_float_type(type.elem_type())) {
    fail("input \"{}\" is not a floating-point tensor.\n  Export the model with float32 inputs.",
         proto.name());
  }
  OnnxInput input{proto.name(), {}};
  for (const auto& dim : type.shape().dim()) {
    input.shape.push_back(dim.dim_value() > 0 ? dim.dim_value() : -1);
  }
  return input;
}

OnnxModel read_model(const onnx::ModelProto& proto) {
  OnnxModel model;
  for (const auto& set : proto.opset_import()) {
    if (set.domain().empty() || set.domain() == "ai.onnx") model.opset = set.version();
  }
  for (const auto& entry : proto.metadata_props()) model.metadata[entry.key()] = entry.value();
  const onnx::GraphProto& graph = proto.graph();
  for (const auto& tensor : graph.initializer()) {
    model.initializers[tensor.name()] = read_tensor(tensor);
  }
  for (const auto& input : graph.input()) {
    if (!model.initializers.contains(input.name())) model.inputs.push_back(read_input(input));
  }
  for (const auto& output : graph.output()) model.outputs.push_back(output.name());
  for (const auto& node : graph.node()) model.nodes.push_back(read_node(node));
  return model;
}

const Constant& scalar_attribute(const OnnxNode& node, const std::string& attribute) {
  const Constant& value = *node.numbers.at(attribute);
  if (value.size() != 1) fail("attribute \"{}\" must be one number.", attribute);
  return value;
}

}  // namespace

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

OnnxModel load_onnx(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    fail("{}: cannot open it: {}.\n  Check the path.", file.string(), std::strerror(errno));
  }
  onnx::ModelProto proto;
  if (!proto.ParseFromIstream(&stream) || proto.graph().output().empty() ||
      proto.opset_import().empty()) {
    fail("{}: this is not an ONNX model, or it is damaged.\n  Download or export it again.",
         file.string());
  }
  try {
    OnnxModel model = read_model(proto);
    model.file_name = file.string();
    return model;
  } catch (const UserError& error) {
    fail("{}: {}", file.string(), error.what());
  }
}

bool is_float_type(int64_t code) {
  return code == TensorProto::FLOAT || code == TensorProto::FLOAT16 || code == TensorProto::DOUBLE;
}

bool is_integer_type(int64_t code) {
  return code == TensorProto::INT32 || code == TensorProto::INT64;
}

}  // namespace ocrc::compiler
