// Reads an ONNX file into plain structs.
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/import/external_data.h"

namespace ocrc::compiler {
namespace {

using onnx::TensorProto;

template <typename Values>
Constant float_constant(Ints shape, const Values& values) {
  return {.shape = std::move(shape), .floats = {values.begin(), values.end()}};
}

template <typename Values>
Constant integer_constant(Ints shape, const Values& values) {
  Constant constant{.shape = std::move(shape), .integer = true, .type = Type::kInt64};
  for (const auto value : values) constant.integers.push_back({static_cast<int64_t>(value)});
  return constant;
}

template <typename Convert>
Constant widened_constant(Ints shape, const std::vector<uint16_t>& bits, const Convert& convert) {
  Constant constant{std::move(shape)};
  constant.floats.resize(bits.size());
  std::ranges::transform(bits, constant.floats.begin(), convert);
  return constant;
}

SharedConstant share(Constant constant) { return std::make_shared<Constant>(std::move(constant)); }

class Reader {
 public:
  explicit Reader(const std::filesystem::path& file) : external_(file) {}

  OnnxModel read_model(const onnx::ModelProto& proto) {
    OnnxModel model{read_graph(proto.graph())};
    for (const auto& set : proto.opset_import()) {
      if (set.domain().empty() || set.domain() == "ai.onnx") model.opset = set.version();
    }
    for (const auto& entry : proto.metadata_props()) model.metadata[entry.key()] = entry.value();
    model.data_files.assign(external_.files().begin(), external_.files().end());
    return model;
  }

 private:
  // A tensor's elements are packed, in raw_data or in another file, or listed in a wider type.
  template <typename Stored, typename Listed>
  std::vector<Stored> elements(const TensorProto& tensor, const Listed& listed,
                               int64_t in_each = 1) {
    const size_t count =
        ceil_div(element_count({tensor.dims().begin(), tensor.dims().end()}), in_each);
    const auto unpack = [](const std::string& bytes) {
      std::vector<Stored> values(bytes.size() / sizeof(Stored));
      if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Stored));
      return values;
    };
    if (tensor.data_location() == TensorProto::EXTERNAL) {
      std::map<std::string, std::string> entries;
      for (const auto& entry : tensor.external_data()) entries[entry.key()] = entry.value();
      return unpack(external_.read(entries, count * sizeof(Stored)));
    }
    std::vector<Stored> values = tensor.has_raw_data()
                                     ? unpack(tensor.raw_data())
                                     : std::vector<Stored>(listed.begin(), listed.end());
    if (values.size() != count) {
      fail("its data does not match its shape.\n  Download or export the model again.");
    }
    return values;
  }

  // Several share a byte, from its lowest bits up.
  Constant packed_constant(const TensorProto& tensor, const Ints& shape, Levels levels) {
    const auto span = static_cast<unsigned>(levels.most - levels.least) + 1;
    const int in_byte = 8 / std::countr_zero(span);
    Ints values;
    for (unsigned byte : elements<uint8_t>(tensor, tensor.int32_data(), in_byte)) {
      for (int i = 0; i < in_byte; ++i, byte /= span) {
        const int64_t bits = byte % span;
        values.push_back(bits > static_cast<int64_t>(levels.most) ? bits - span : bits);
      }
    }
    values.resize(element_count(shape));
    return integer_constant(shape, values);
  }

  Constant decode(const TensorProto& tensor) {
    const Ints shape(tensor.dims().begin(), tensor.dims().end());
    const auto& listed = tensor.int32_data();
    const Type type = type_of(tensor.data_type());
    switch (tensor.data_type()) {
      case TensorProto::FLOAT:
        return {.shape = shape, .floats = elements<float>(tensor, tensor.float_data())};
      case TensorProto::DOUBLE:
        return float_constant(shape, elements<double>(tensor, tensor.double_data()));
      case TensorProto::FLOAT16:
        return widened_constant(shape, elements<uint16_t>(tensor, listed), [](uint16_t bits) {
          return static_cast<float>(std::bit_cast<_Float16>(bits));
        });
      case TensorProto::BFLOAT16:
        return widened_constant(shape, elements<uint16_t>(tensor, listed),
                                [](uint32_t bits) { return std::bit_cast<float>(bits << 16); });
      case TensorProto::INT64:
        return integer_constant(shape, elements<int64_t>(tensor, tensor.int64_data()));
      case TensorProto::INT32:
        return integer_constant(shape, elements<int32_t>(tensor, listed));
      case TensorProto::UINT64:
        return integer_constant(shape, elements<uint64_t>(tensor, tensor.uint64_data()));
      case TensorProto::UINT32:
        return integer_constant(shape, elements<uint32_t>(tensor, tensor.uint64_data()));
      case TensorProto::INT16:
        return integer_constant(shape, elements<int16_t>(tensor, listed));
      case TensorProto::UINT16:
        return integer_constant(shape, elements<uint16_t>(tensor, listed));
      case TensorProto::BOOL:
      case TensorProto::UINT8:
        return integer_constant(shape, elements<uint8_t>(tensor, listed));
      case TensorProto::INT8:
        return integer_constant(shape, elements<int8_t>(tensor, listed));
      default:
        if (type != Type::kOther) return packed_constant(tensor, shape, levels_of(type));
        // The node that reads it is refused.
        return {.shape = shape, .odd_type = onnx_type_name(tensor.data_type())};
    }
  }

  SharedConstant read_tensor(const TensorProto& tensor) {
    try {
      Constant constant = decode(tensor);
      constant.type = type_of(tensor.data_type());
      return share(std::move(constant));
    } catch (const UserError& error) {
      fail("tensor \"{}\": {}", tensor.name(), error.what());
    }
  }

  void read_attribute(const onnx::AttributeProto& attribute, OnnxNode& node) {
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
      case onnx::AttributeProto::GRAPH:
        node.graphs[name] = std::make_shared<OnnxGraph>(read_graph(attribute.g()));
        break;
      case onnx::AttributeProto::STRINGS:
        for (const std::string& entry : attribute.strings())
          node.texts[name] += (node.texts[name].empty() ? "" : ",") + entry;
        break;
      default:
        // No operator takes the other kinds, so only their names matter.
        node.texts[name] = attribute.s();
    }
  }

  OnnxNode read_node(const onnx::NodeProto& proto) {
    const bool standard = proto.domain().empty() || proto.domain() == "ai.onnx";
    OnnxNode node;
    node.type = standard ? proto.op_type() : proto.domain() + "." + proto.op_type();
    node.inputs.assign(proto.input().begin(), proto.input().end());
    node.outputs.assign(proto.output().begin(), proto.output().end());
    node.name = proto.name().empty() && !node.outputs.empty() ? node.outputs[0] : proto.name();
    for (const onnx::AttributeProto& attribute : proto.attribute()) read_attribute(attribute, node);
    return node;
  }

  OnnxGraph read_graph(const onnx::GraphProto& proto) {
    OnnxGraph graph;
    for (const auto& tensor : proto.initializer()) {
      graph.initializers[tensor.name()] = read_tensor(tensor);
    }
    for (const auto& input : proto.input()) {
      if (!graph.initializers.contains(input.name())) graph.inputs.push_back(read_input(input));
    }
    for (const auto& output : proto.output()) graph.outputs.push_back(output.name());
    for (const auto& node : proto.node()) graph.nodes.push_back(read_node(node));
    return graph;
  }

  static OnnxInput read_input(const onnx::ValueInfoProto& proto) {
    const auto& type = proto.type().tensor_type();
    OnnxInput input{proto.name(), {}, type.has_shape(), {}, type_of(type.elem_type())};
    for (const auto& dim : type.shape().dim()) {
      input.shape.push_back(dim.dim_value() > 0 ? dim.dim_value() : -1);
      input.size_names.push_back(dim.dim_param());
    }
    return input;
  }

  ExternalData external_;
};

bool parse(const std::filesystem::path& file, std::string_view content, onnx::ModelProto& proto) {
  if (!content.empty()) return proto.ParseFromString(content);
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    fail("{}: cannot open it: {}.\n  Check the path.", file.string(), std::strerror(errno));
  }
  return proto.ParseFromIstream(&stream);
}

}  // namespace

OnnxModel load_onnx(const std::filesystem::path& file, std::string_view content) {
  onnx::ModelProto proto;
  if (!parse(file, content, proto) || proto.graph().output().empty() ||
      proto.opset_import().empty()) {
    fail("{}: this is not an ONNX model, or it is damaged.\n  Download or export it again.",
         file.string());
  }
  try {
    OnnxModel model = Reader(file).read_model(proto);
    model.file_name = file.string();
    return model;
  } catch (const UserError& error) {
    fail("{}: {}", file.string(), error.what());
  }
}

std::string onnx_type_name(int64_t code) {
  const bool known =
      std::in_range<int>(code) && TensorProto::DataType_IsValid(static_cast<int>(code));
  return known ? TensorProto::DataType_Name(static_cast<TensorProto::DataType>(code))
               : std::to_string(code);
}

}  // namespace ocrc::compiler
