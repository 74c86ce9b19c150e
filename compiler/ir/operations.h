// The operations of the IR. Each describes one item, whose tensors are [row][column][channel].
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/dim.h"
#include "compiler/ir/expression.h"
#include "compiler/ir/type.h"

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
  int batch_axis = 0;
  Type type = Type::kFloat;
  int64_t table_size = 0;  // of the smallest table that its values are indices of, if any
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

// A strided copy: `map` takes the output's flat index. Only its first factor may be open.
struct Copy {
  IndexMap map;
};

// [batch][m][k] x [batch][n][k] -> [batch][m][n], with no open size.
struct MatMul {};

// Wherever an input holds indices, one that is out of range stands for nothing.

// For each pixel, the sum of the table's pixels that its channels name. The inputs are those
// indices; a weight for each, if it blends; and the table, unless that is constant.
struct PickRows {
  bool blends = false;
  std::vector<float> table{};  // [row][channel]
  bool half_table = false;
};

// Of the first input, the channels that the second names.
struct PickChannels {};

// The first input, with each channel of the third merged into the one that the second names.
struct Scatter {
  enum class Merge : uint8_t { kReplace, kAdd, kMul, kMin, kMax };
  Merge merge = Merge::kReplace;
};

// For each channel, how many of its pixel's are larger, or equal and earlier.
struct Rank {};

// Non-maximum suppression. The inputs are [image][box][least y, least x, most y, most x];
// [image][class][score of each box]; and [most overlap, score to exceed]. The output is
// [image][class][1 + each box that is kept, from the best; then zeros].
struct Suppress {};

// Each channel's maximum: over each row, or over the item if the output is one pixel.
struct Largest {};

// The item's rows, from the last.
struct Reverse {};

// curve(x) * scale + shift, within the bounds.
struct Activation {
  enum class Curve : uint8_t { kLine, kSigmoid, kTanh };
  Curve curve = Curve::kLine;
  float scale = 1;
  float shift = 0;
  float least = std::numeric_limits<float>::lowest();
  float most = std::numeric_limits<float>::max();
  bool operator==(const Activation&) const = default;
};

// A recurrent layer, with ONNX's gates in ONNX's order. Rows are steps, and each column is a
// sequence. The first input is what each step adds to the gates: [direction][gate][unit]. The
// second is one row: [direction][hidden, cell][unit] to start from, and then the sequence's length.
// The output is each step's [direction][unit], and zero past the length; or else the last state.
struct Recurrence {
  enum class Cell : uint8_t { kPlain, kLstm, kGru, kGruResetAfter };
  Cell cell = Cell::kLstm;
  int directions = 1;            // the second runs backward
  bool backward = false;         // and so does the first
  int units = 0;                 // whole channel groups
  std::vector<float> weights{};  // [direction][gate][unit of the state][unit]
  // [direction][3][unit]: an LSTM's peepholes; or, first, the bias that kGruResetAfter resets.
  std::vector<float> unit_values{};
  std::array<Activation, 3> activations{};
  float clip = std::numeric_limits<float>::max();
  bool last_state = false;
  bool half_weights = false;

  [[nodiscard]] int gates() const { return cell == Cell::kPlain ? 1 : cell == Cell::kLstm ? 4 : 3; }
};

// A loop is a run of Carry nodes, its body, and a run of Update nodes. Each Carry makes a state
// from its input. After each pass, an Update writes its first input over the state that is its
// second; its output is that state once the loop has ended.
struct Carry {};

struct Update {
  // Set in the last of them. Once that state is zero, further passes change nothing.
  int passes = 0;
};

// A float32 port in the model's own layout.
struct Output {
  enum class Role : uint8_t { kTensor, kCount, kGuard };  // as in plan.fbs
  std::string name;
  Shape shape;
  IndexMap map;
  Type type = Type::kFloat;
  Role role = Role::kTensor;
  int axis = 0;  // that counts items; or, for kCount, the one that it counts
};

// Probabilities of one channel, in blocks of this side, to an 8-bit port.
constexpr int kMapBlock = 4;
struct MapOutput {};

// From each pixel's logits: the best class, its probability and that of the last class.
struct ArgMax {};

using Operation =
    std::variant<Input, SampleImage, Fill, Pointwise, Conv, Depthwise, Pool, Mean, AcrossChannels,
                 Attention, Concat, Select, Stack, Reblock, Resize, Copy, MatMul, PickRows,
                 PickChannels, Scatter, Rank, Suppress, Largest, Reverse, Recurrence, Carry, Update,
                 Output, MapOutput, ArgMax>;

}  // namespace ocrc::compiler
