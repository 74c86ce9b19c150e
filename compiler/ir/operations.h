// The operations of the IR. Each describes one item, whose tensors are [row][column][channel].
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/dim.h"
#include "compiler/ir/expression.h"

namespace ocrc::compiler {

enum Axis : uint8_t { kRow, kColumn, kChannel };

// One digit of a mixed-radix index: `extent` steps of `stride` along a tensor's axis.
struct Factor {
  Dim extent;
  Axis axis = kChannel;
  int64_t stride = 1;
  bool operator==(const Factor&) const = default;
};

// Maps a flat index to an element of a tensor. The last factor varies fastest.
struct IndexMap {
  std::vector<Factor> factors;
  std::array<int64_t, 3> offset{};
};

// Output position p covers input positions p * stride - pad + tap * dilation.
struct Window {
  Pair size{1, 1};
  Pair stride{1, 1};
  Pair dilation{1, 1};
  Pair pad{0, 0};

  [[nodiscard]] int taps() const { return size[0] * size[1]; }
  bool operator==(const Window&) const = default;
};

// A blocked input holds 2x2 source pixels in each of its own, in 4 channels apiece.
constexpr int kBlockedPixelChannels = 4;

// A float32 port in the model's own layout.
struct Input {
  std::string name;
  Shape shape;
  std::array<Dim, 3> strides;  // elements, along each Axis of the source
  int channels = 0;
  bool blocked = false;
};

// Three channels cut from a picture, as plan.fbs describes under Sample.
struct SampleImage {
  bool bgr = true;
  std::array<float, 3> scale{};  // applied to 0..255
  std::array<float, 3> bias{};
  bool transposed = false;  // rows run along the picture's x
  bool blocked = false;
  bool of_lines = false;  // each item is one line of text that fills its height
};

// Constant elements, the same for every item.
struct Fill {
  std::vector<float> values;
};

// With its output and the three buffers that every kernel has, this fits 8 bindings.
constexpr size_t kMostTensorsRead = 4;

struct Pointwise {
  Expression expression;
};

// How much of a convolution in registers is FP16: the most that was measured to be accurate enough.
enum class HalfSums : uint8_t { kNone, kWithinGroups, kAll };

// The type of a product's operands on a CPU: the narrowest that was measured to be accurate enough.
enum class Operands : uint8_t { kF32, kBf16, kI8 };

// Weights are [tap][input channel][output channel]; outside the item the input is zero.
struct Conv {
  Window window;
  std::vector<float> weights;
  std::vector<float> bias;
  bool half_weights = false;  // their range suits FP16
  HalfSums half_sums = HalfSums::kNone;
  Operands operands = Operands::kF32;
  std::vector<float> input_means{};  // where they are narrow: of each channel, on ordinary input
};

// Weights are [tap][channel].
struct Depthwise {
  Window window;
  std::vector<float> weights;
  std::vector<float> bias;
  bool half_weights = false;
  HalfSums half_sums = HalfSums::kNone;
};

struct Pool {
  Window window;
  bool average = false;
  // This far before and after the item, taps are zeros; beyond that they are ignored.
  Pair zeros_before{0, 0};
  Pair zeros_after{0, 0};
};

// Over all of an item's pixels.
struct Mean {};

// Over each pixel's channels. The first three leave one channel.
struct AcrossChannels {
  enum class Kind : uint8_t { kMean, kSum, kMax, kSoftmax, kLayerNorm };
  Kind kind = Kind::kMean;
  float epsilon = 0;
};

// Every pixel of an item attends to every other. The input's channels are
// [query, key, value][head][head_size]; the output's are [head][head_size].
struct Attention {
  int heads = 0;
  int head_size = 0;  // whole channel groups, padded with zeros
  float scale = 1;
};

// Along channels, with each part but the last padded to whole channel groups.
struct Concat {
  // The convolution that reads it takes each of two parts from a buffer of its own. Otherwise the
  // parts are written into one buffer, which then lives as long as all of them together.
  bool apart = false;
};

// Output channel i is input channel sources[i], or zero where that is negative.
struct Select {
  std::vector<int> sources;
  bool in_place = false;  // they are a run of whole groups, which is read where it lies
};

// The pixels of each input in turn, with no open size.
struct Stack {};

// The same image with another number of its pixels in each tensor pixel. A block's channels are
// [row][column][channel], so `to` = {1, 1} is depth-to-space.
struct Reblock {
  Pair from{1, 1};
  Pair to{1, 1};
};

// Output position p reads the input at p * scale + offset, clamped to the item.
struct Resize {
  bool linear = false;  // otherwise the position is rounded down
  std::array<float, 2> scale{};
  std::array<float, 2> offset{};
};

// A strided copy of a tensor with no open size: `map` takes the output's flat index.
struct Copy {
  IndexMap map;
};

// [batch][m][k] x [batch][n][k] -> [batch][m][n], with no open size.
struct MatMul {};

// A float32 port in the model's own layout.
struct Output {
  std::string name;
  Shape shape;
  IndexMap map;
};

// Probabilities of one channel, in blocks of this side, to an 8-bit port.
constexpr int kMapBlock = 4;
struct MapOutput {};

// From each pixel's logits: the best class, its probability and that of the last class.
struct ArgMax {};

using Operation = std::variant<Input, SampleImage, Fill, Pointwise, Conv, Depthwise, Pool, Mean,
                               AcrossChannels, Attention, Concat, Select, Stack, Reblock, Resize,
                               Copy, MatMul, Output, MapOutput, ArgMax>;

}  // namespace ocrc::compiler
