// Prepares a convolution's weights at load: widens or quantises them, and packs them for its
// kernel.
#pragma once

#include "runtime/backends/cpu/kernels/operands.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

class MatrixReader {
 public:
  MatrixReader(const fb::Matrix& matrix, const ProductShape& shape)
      : bytes_(matrix.bytes()->data()),
        is_half_(matrix.element() == fb::Element::F16),
        shape_(shape) {}

  // A vector of output channels; zero past the last channel of either kind.
  [[nodiscard]] HWY_INLINE Floats at(int tap, int input, int output) const {
    if (input >= shape_.inputs || output >= shape_.outputs) return all(0);
    const size_t index =
        (static_cast<size_t>(tap) * shape_.inputs + input) * shape_.outputs + output;
    const auto count = static_cast<size_t>(shape_.outputs - output);
    if (!is_half_) return load_or(0, reinterpret_cast<const float*>(bytes_) + index, 0, count);
    const hn::Rebind<uint16_t, decltype(kFloats)> bits;
    const uint16_t* first = reinterpret_cast<const uint16_t*>(bytes_) + index;
    return hn::PromoteTo(kFloats, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(kFloats)>(),
                                              count >= kLanes ? hn::LoadU(bits, first)
                                                              : hn::LoadN(bits, first, count)));
  }

 private:
  const uint8_t* bytes_;
  bool is_half_;
  ProductShape shape_;
};

// One vector of a panel, whose words are [depth][vector][lane].
template <typename Operands>
void pack_vector(const MatrixReader& matrix, Operation& operation, int output, uint32_t* to,
                 size_t stride) {
  const ProductShape& shape = operation.shape;
  Floats largest = all(0);
  for (int input = 0; Operands::kIsInteger && input < shape.inputs; ++input) {
    largest = hn::Max(largest, hn::Abs(matrix.at(0, input, output)));
  }
  const Floats to_levels =
      hn::IfThenElseZero(hn::Gt(largest, all(1e-30F)), hn::Div(all(127), largest));
  const auto* means = operation.spec->kernel_as_CpuProduct()->input_means();
  const int known_means = means != nullptr ? static_cast<int>(means->size()) : 0;
  Floats sum = all(0);
  Floats lost = all(0);
  for (int tap = 0; tap < shape.taps; ++tap) {
    for (int input = 0; input < padded(shape.inputs); input += Operands::kInWord, to += stride) {
      Words word = hn::Zero(kWords);
      OCRC_UNROLLED
      for (int i = 0; i < Operands::kInWord; ++i) {
        Floats weights = matrix.at(tap, input + i, output);
        if constexpr (Operands::kIsInteger) weights = hn::Mul(weights, to_levels);
        const Floats rounded = Operands::rounded(weights);
        sum = hn::Add(sum, rounded);
        if (input + i < known_means)
          lost = hn::MulAdd(hn::Sub(weights, rounded), all(means->data()[input + i]), lost);
        word = hn::Or(
            word, hn::ShiftLeftSame(Operands::weight_bits(weights), i * 32 / Operands::kInWord));
      }
      hn::StoreU(word, kWords, to);
    }
  }
  const Floats scale = Operands::kIsInteger ? hn::Div(largest, all(127)) : all(1);
  float* values = operation.channel_values + output;
  hn::StoreU(hn::MulAdd(lost, scale, load(values)), kFloats, values);
  hn::StoreU(scale, kFloats, values + shape.width());
  hn::StoreU(hn::Mul(scale, sum), kFloats, values + 2 * shape.width());
}

template <typename Operands>
void pack_panels(const MatrixReader& matrix, Operation& operation) {
  const int vectors = vectors_of(operation.shape.outputs);
  const size_t vector_words = size_t{kLanes} * operation.shape.depth() / Operands::kInWord;
  for (int first = 0, width = 0; first < vectors; first += width) {
    width = panel_vectors(vectors - first);
    uint32_t* panel = static_cast<uint32_t*>(operation.weights) + first * vector_words;
    for (int i = 0; i < width; ++i) {
      pack_vector<Operands>(matrix, operation, (first + i) * kLanes, panel + i * kLanes,
                            size_t{kLanes} * width);
    }
  }
}

inline void prepare(Operation& operation, const fb::Matrix& stored) {
  const ProductShape& shape = operation.shape;
  const MatrixReader matrix(stored, shape);
  if (const fb::CpuProduct* product = operation.spec->kernel_as_CpuProduct()) {
    with_operands(product->operands(), [&](auto operands) HWY_ATTR {
      pack_panels<decltype(operands)>(matrix, operation);
    });
    return;
  }
  // A depthwise convolution's are [tap][channel].
  auto* to = static_cast<float*>(operation.weights);
  for (int tap = 0; tap < shape.taps; ++tap) {
    for (int output = 0; output < shape.width(); output += kLanes, to += kLanes) {
      hn::StoreU(matrix.at(tap, 0, output), kFloats, to);
    }
  }
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
