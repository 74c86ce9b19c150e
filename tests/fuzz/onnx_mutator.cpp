// Changes a model's sizes, attributes and wiring. Changed bytes alone seldom parse.
#include <onnx/onnx_pb.h>

#include <array>
#include <cstring>
#include <limits>
#include <random>

#include "tests/fuzz/fuzzer.h"

namespace {

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  int below(size_t count) { return static_cast<int>(random_() % count); }

  void change(onnx::ModelProto& model) {
    onnx::GraphProto& graph = *model.mutable_graph();
    const int choice = below(16);
    if (choice == 0) {
      any(*model.mutable_opset_import()).set_version(below(26));
    } else if (choice < 4) {
      auto& type = *any(*graph.mutable_input()).mutable_type()->mutable_tensor_type();
      resize(*type.mutable_shape()->mutable_dim());
      if (below(8) != 0) any(*type.mutable_shape()->mutable_dim()).set_dim_value(integer());
    } else if (choice < 7) {
      change(any(*graph.mutable_initializer()));
    } else if (choice < 12) {
      change(any(*any(*graph.mutable_node()).mutable_attribute()));
    } else {
      rewire(graph);
    }
  }

 private:
  template <typename List>
  typename List::value_type& any(List& list) {
    return list.empty() ? *list.Add() : list[below(list.size())];
  }

  template <typename List>
  void resize(List& list) {
    if (below(8) == 0) list.Add();
    while (!list.empty() && below(8) == 0) list.RemoveLast();
  }

  int64_t integer() {
    if (below(4) != 0) return below(12) - 3;
    // Sizes between these are allowed, and too slow.
    const int bits = below(4) == 0 ? below(11) : 29 + below(35);
    const uint64_t edge = (uint64_t{1} << bits) - below(2);
    return static_cast<int64_t>(below(4) == 0 ? ~edge : edge);
  }

  float real() {
    using Limits = std::numeric_limits<float>;
    constexpr std::array kOdd{0.5F, 1.5F, 1e-30F, 1e30F, Limits::infinity(), Limits::quiet_NaN()};
    return below(2) == 0 ? kOdd.at(below(kOdd.size())) : static_cast<float>(integer());
  }

  // Keeps its data the size of its shape.
  void change(onnx::TensorProto& tensor) {
    constexpr int64_t kMostElements = 512;
    const bool integers = (tensor.data_type() == onnx::TensorProto::INT64) != (below(16) == 0);
    tensor.set_data_type(integers ? onnx::TensorProto::INT64 : onnx::TensorProto::FLOAT);
    resize(*tensor.mutable_dims());
    if (below(16) == 0) any(*tensor.mutable_dims()) = 0;
    if (below(3) == 0) any(*tensor.mutable_dims()) = below(8) == 0 ? integer() : below(6);
    uint64_t count = 1;
    for (const int64_t size : tensor.dims()) count *= size;
    if (count > kMostElements) return;
    std::string& bytes = *tensor.mutable_raw_data();
    const auto put = [&](auto value) {
      bytes.resize(count * sizeof(value));
      if (count != 0) std::memcpy(&bytes[below(count) * sizeof(value)], &value, sizeof(value));
    };
    integers ? put(integer()) : put(real());
  }

  void change(onnx::AttributeProto& attribute) {
    attribute.set_i(integer());
    attribute.set_f(real());
    if (attribute.has_t()) change(*attribute.mutable_t());
    if (attribute.floats_size() != 0) any(*attribute.mutable_floats()) = real();
    if (attribute.type() == onnx::AttributeProto::INTS) {
      any(*attribute.mutable_ints()) = integer();
      resize(*attribute.mutable_ints());
    }
  }

  void rewire(onnx::GraphProto& graph) {
    onnx::NodeProto& node = any(*graph.mutable_node());
    onnx::NodeProto other = any(*graph.mutable_node());
    switch (below(6)) {
      case 0:
        node.set_op_type(other.op_type());
        break;
      case 1:
        any(*node.mutable_input()) = any(*other.mutable_output());
        break;
      case 2:
        any(*node.mutable_input()) = any(*graph.mutable_initializer()).name();
        break;
      case 3:
        any(*node.mutable_input()) = any(*graph.mutable_input()).name();
        break;
      case 4:
        any(*graph.mutable_output()).set_name(any(*node.mutable_output()));
        break;
      default:
        resize(*node.mutable_input());
        resize(*node.mutable_output());
        resize(*node.mutable_attribute());
    }
  }

  std::minstd_rand random_;
};

}  // namespace

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  Mutator mutator(seed);
  onnx::ModelProto model;
  if (mutator.below(8) == 0 || !model.ParseFromArray(data, static_cast<int>(size))) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  mutator.change(model);
  return model.SerializeToArray(data, static_cast<int>(max_size)) ? model.ByteSizeLong() : size;
}
