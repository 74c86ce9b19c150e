// An ONNX file as plain structs, so that only one file depends on protobuf.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/import/constant.h"

namespace ocrc::compiler {

using SharedConstant = std::shared_ptr<const Constant>;

struct OnnxGraph;

struct OnnxNode {
  std::string name;
  std::string type;                 // with its domain, unless that is ONNX's own
  std::vector<std::string> inputs;  // empty for an optional input that is left out
  std::vector<std::string> outputs;
  std::map<std::string, SharedConstant> numbers;  // attributes: scalars, lists and tensors
  std::map<std::string, std::string> texts;       // a list has commas between its entries
  std::map<std::string, std::shared_ptr<const OnnxGraph>> graphs;

  [[nodiscard]] std::string description() const;
  [[nodiscard]] bool has(const std::string& attribute) const { return numbers.contains(attribute); }
  [[nodiscard]] int64_t integer(const std::string& attribute, int64_t otherwise) const;
  [[nodiscard]] Ints integers(const std::string& attribute, Ints otherwise = {}) const;
  [[nodiscard]] float real(const std::string& attribute, float otherwise) const;
  [[nodiscard]] std::string text(const std::string& attribute, const std::string& otherwise) const;
};

struct OnnxInput {
  std::string name;
  Ints shape;  // -1 for an open size
  bool has_shape = true;
  std::vector<std::string> size_names{};
  Type type = Type::kFloat;
};

struct OnnxGraph {
  std::map<std::string, SharedConstant> initializers;
  std::vector<OnnxInput> inputs;
  std::vector<std::string> outputs;
  std::vector<OnnxNode> nodes;
};

struct OnnxModel : OnnxGraph {
  std::string file_name{};
  int64_t opset = 0;
  std::map<std::string, std::string> metadata{};
  std::vector<std::filesystem::path> data_files{};  // of external data, sorted
};

// Of a code of TensorProto.DataType.
inline Type type_of(int64_t code) {
  using enum Type;
  static const std::map<int64_t, Type> types{
      {1, kFloat},  {2, kUint8},  {3, kInt8},   {4, kUint16}, {5, kInt16},   {6, kInt32},
      {7, kInt64},  {9, kBool},   {10, kFloat}, {11, kFloat}, {12, kUint32}, {13, kUint64},
      {16, kFloat}, {21, kUint4}, {22, kInt4},  {25, kUint2}, {26, kInt2}};
  return types.contains(code) ? types.at(code) : kOther;
}

}  // namespace ocrc::compiler
