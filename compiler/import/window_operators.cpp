// Convolutions, pools, and the zero padding that they absorb.
#include <algorithm>
#include <tuple>

#include "compiler/error.h"
#include "compiler/import/operators.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

// A window's input, with every pair already turned to the tensor's [rows, columns].
struct Source {
  Image image;
  Tensor tensor;
  int rank = 4;
  Pair zeros_before{0, 0};  // from a Pad node
  Pair zeros_after{0, 0};

  // From ONNX's list for the spatial axes; a 1-D image has `otherwise` for its height.
  [[nodiscard]] Pair pair(Ints values, int otherwise) const {
    constexpr int64_t kLargest = 1 << 16;
    if (values.empty()) return {otherwise, otherwise};
    if (rank == 3) values.insert(values.begin(), otherwise);
    if (values.size() != 2 || std::ranges::min(values) < otherwise ||
        std::ranges::max(values) > kLargest) {
      fail("a window size, stride, dilation or pad is out of range.");
    }
    return image.oriented(Pair{static_cast<int>(values[0]), static_cast<int>(values[1])});
  }
  [[nodiscard]] std::array<Pair, 2> pads(const Ints& values) const {
    const auto middle = values.begin() + std::ssize(values) / 2;
    return {pair({values.begin(), middle}, 0), pair({middle, values.end()}, 0)};
  }
};

Source source_of(Builder& builder, const Value& value) {
  const auto* padded = std::get_if<Padded>(&value);
  const View view = padded != nullptr ? padded->view : settle(builder, value);
  const Image image = builder.image(view);
  Source source{image, builder.tensor(image.tensor), view.rank()};
  if (padded != nullptr) {
    source.zeros_before = image.oriented(padded->before);
    source.zeros_after = image.oriented(padded->after);
  }
  return source;
}

struct Placement {
  Window window;
  Pair pad_after{};
  std::array<Dim, 2> output{};
};

// `zeros` come from a Pad node, and so count as input.
Dim output_size(Dim input, int zeros, int span, int stride, int pad_before, int pad_after,
                bool round_up, bool has_margins) {
  const int64_t slack = zeros + pad_before + pad_after - span + (round_up ? stride - 1 : 0);
  if (!input.open()) {
    const int64_t count = floor_div(input.count + slack, stride) + 1;
    // Rounding up never adds a window that starts past the input.
    return {round_up && (count - 1) * stride >= pad_before + input.count + zeros ? count - 1
                                                                                 : count};
  }
  if (std::abs(floor_div(slack, stride) + 1) > (has_margins ? 2 : 0)) {
    fail(
        "its output is not a fixed fraction of its open input size.\n  Fix that size with "
        "--shape.");
  }
  if (const auto size = divide(input, {stride})) return *size;
  throw GranuleTooSmall{formatted("its stride is {}", stride)};
}

int span_of(int size, int dilation) {
  constexpr int64_t kLargest = 1 << 15;
  const int64_t span = int64_t{size - 1} * dilation + 1;
  if (span > kLargest) fail("its window spans {} pixels; the limit is {}.", span, kLargest);
  return static_cast<int>(span);
}

Placement place_window(const OnnxNode& node, const Source& source, const Ints& size,
                       bool has_margins = false) {
  Placement placed{{source.pair(size, 1), source.pair(node.integers("strides"), 1),
                    source.pair(node.integers("dilations"), 1)}};
  auto [before, after] = source.pads(node.integers("pads"));
  const std::string mode = node.text("auto_pad", "NOTSET");
  for (const Axis axis : {kRow, kColumn}) {
    const Dim input = source.tensor.extent(axis);
    const int stride = placed.window.stride[axis];
    const int span = span_of(placed.window.size[axis], placed.window.dilation[axis]);
    const int zeros = source.zeros_before[axis] + source.zeros_after[axis];
    if (mode.starts_with("SAME")) {
      const int64_t length = (input.open() ? 0 : input.count) + zeros;
      const int rest = static_cast<int>(length % stride);
      const int total = std::max(span - (rest == 0 ? stride : rest), 0);
      before[axis] = mode == "SAME_UPPER" ? total / 2 : total - total / 2;
      after[axis] = total - before[axis];
    }
    placed.window.pad[axis] = before[axis] + source.zeros_before[axis];
    placed.pad_after[axis] = after[axis] + source.zeros_after[axis];
    placed.output[axis] = output_size(input, zeros, span, stride, before[axis], after[axis],
                                      node.integer("ceil_mode", 0) != 0, has_margins);
  }
  return placed;
}

// An ONNX filter, [first][second][height][width], indexed by the tensor's rows and columns.
class Filter {
 public:
  Filter(const Site& site, const Source& source)
      : constant_(&site.constant(1)), transposed_(source.image.transposed) {
    if (constant_->rank() != source.rank || constant_->integer || constant_->size() == 0) {
      fail("its weights, {}, do not suit its input.", to_string(constant_->dims()));
    }
    size_ = source.pair(spatial_shape(), 1);
  }

  [[nodiscard]] Ints spatial_shape() const {
    return {constant_->shape.begin() + 2, constant_->shape.end()};
  }
  [[nodiscard]] Pair size() const { return size_; }
  [[nodiscard]] int count(int axis) const { return static_cast<int>(constant_->shape[axis]); }
  [[nodiscard]] float at(int first, int second, int row, int column) const {
    const size_t tap = transposed_ ? column * size_[0] + row : row * size_[1] + column;
    return constant_
        ->floats[(static_cast<size_t>(first) * count(1) + second) * size_[0] * size_[1] + tap];
  }

 private:
  const Constant* constant_;
  bool transposed_;
  Pair size_{};
};

std::vector<float> bias_of(const Site& site, int channels) {
  if (!site.has(2)) return std::vector<float>(channels);
  if (std::cmp_not_equal(site.constant(2).size(), channels)) fail("its bias has the wrong size.");
  return site.constant(2).as_floats();
}

void define_image(const Site& site, const Source& source, TensorId id) {
  site.define(site.builder().view_of_image({id, source.image.transposed}, source.rank));
}

void import_conv(const Site& site) {
  const Source source = source_of(site.builder(), site.value(0));
  const Filter filter(site, source);
  const int inputs = source.tensor.channels;
  const int outputs = filter.count(0);
  const int64_t groups = site.node().integer("group", 1);
  if (groups < 1 || groups > inputs || filter.count(1) * groups != inputs ||
      outputs % groups != 0) {
    fail("its weights do not suit an input of {} channels.", inputs);
  }
  const Placement placed =
      place_window(site.node(), source, filter.spatial_shape(), site.scope().has_margins);
  const Window& window = placed.window;
  // Any other grouping runs as a dense convolution with zeros between the groups.
  const bool depthwise = groups == inputs && outputs == inputs;
  const int64_t weight_count = element_count({window.taps(), depthwise ? 1 : inputs, outputs});
  limit_growth(weight_count / 4, site.constant(1).size());
  std::vector<float> weights(weight_count);
  for (int output = 0; output < outputs; ++output) {
    const int64_t first_input = output / (outputs / groups) * filter.count(1);
    for (int input = 0; input < filter.count(1); ++input) {
      for (int tap = 0; tap < window.taps(); ++tap) {
        const int64_t row = depthwise ? tap : int64_t{tap} * inputs + first_input + input;
        weights[row * outputs + output] =
            filter.at(output, input, tap / window.size[1], tap % window.size[1]);
      }
    }
  }
  Operation operation =
      depthwise ? Operation{Depthwise{window, std::move(weights), bias_of(site, outputs)}}
                : Operation{Conv{window, std::move(weights), bias_of(site, outputs)}};
  define_image(site, source,
               site.builder().append(std::move(operation), {source.image.tensor},
                                     {placed.output[0], placed.output[1], outputs}));
}

// How far a transposed convolution's output starts inside all that its input reaches, and its size.
std::pair<int, Dim> transposed_extent(const OnnxNode& node, const Source& source, Axis axis,
                                      int span) {
  const Dim input = source.tensor.extent(axis);
  const int stride = source.pair(node.integers("strides"), 1)[axis];
  const int overhang = span + source.pair(node.integers("output_padding"), 0)[axis] - stride;
  const std::string mode = node.text("auto_pad", "NOTSET");
  const auto [before, after] = source.pads(node.integers("pads"));
  Dim output = input * Dim{stride};
  int64_t surplus = overhang - before[axis] - after[axis];
  int64_t start = before[axis];
  if (node.has("output_shape") || mode.starts_with("SAME")) {
    const Ints wanted = node.integers("output_shape");
    surplus = wanted.empty() ? 0 : source.pair(wanted, 1)[axis] - fixed_sizes({output})[0];
    const int64_t total = std::max<int64_t>(overhang - surplus, 0);
    start = mode == "SAME_UPPER" ? total / 2 : total - total / 2;
  }
  if (surplus != 0) output = {fixed_sizes({output})[0] + surplus};
  return {static_cast<int>(start), output};
}

// Each of the stride x stride output phases is an ordinary convolution of the input; one
// convolution computes them all as channels, and depth-to-space interleaves them.
void import_conv_transpose(const Site& site) {
  const OnnxNode& node = site.node();
  Builder& builder = site.builder();
  const Source source = source_of(builder, site.view(0));
  const Filter filter(site, source);
  const Pair stride = source.pair(node.integers("strides"), 1);
  const Pair dilation = source.pair(node.integers("dilations"), 1);
  const int inputs = source.tensor.channels;
  const int64_t groups = node.integer("group", 1);
  if (filter.count(0) != inputs || groups < 1 || inputs % groups != 0) {
    fail("its weights do not suit an input of {} channels.", inputs);
  }
  Conv conv;
  Pair start{};
  std::array<Dim, 2> output;
  std::array<Dim, 2> blocks;
  for (const Axis axis : {kRow, kColumn}) {
    const int span = span_of(filter.size()[axis], dilation[axis]);
    std::tie(start[axis], output[axis]) = transposed_extent(node, source, axis, span);
    blocks[axis] = output[axis];
    blocks[axis].count = ceil_div<int64_t>(output[axis].count, stride[axis]);
    conv.window.pad[axis] = std::max(span - 1 - start[axis], 0) / stride[axis];
    conv.window.size[axis] = conv.window.pad[axis] + ceil_div(start[axis], stride[axis]) + 1;
  }
  const auto channels = static_cast<int>(element_count({filter.count(1), groups}));
  const Ints layout{conv.window.size[0], conv.window.size[1], inputs,
                    stride[0],           stride[1],           channels};
  limit_growth(element_count(layout), 4 * site.constant(1).size());
  for_each_position(layout, [&](const Ints& at) {
    bool exists = at[2] / (inputs / groups) == at[5] / filter.count(1);
    Pair tap{};
    for (const Axis axis : {kRow, kColumn}) {
      const int64_t offset =
          at[3 + axis] + start[axis] + (conv.window.pad[axis] - at[axis]) * stride[axis];
      tap[axis] = static_cast<int>(offset / dilation[axis]);
      exists =
          exists && offset >= 0 && offset % dilation[axis] == 0 && tap[axis] < filter.size()[axis];
    }
    conv.weights.push_back(exists ? filter.at(static_cast<int>(at[2]),
                                              static_cast<int>(at[5] % filter.count(1)), tap[0],
                                              tap[1])
                                  : 0);
  });
  const std::vector<float> bias = bias_of(site, channels);
  for (int phase = 0; phase < stride[0] * stride[1]; ++phase) {
    conv.bias.insert(conv.bias.end(), bias.begin(), bias.end());
  }
  const Tensor phases{blocks[0], blocks[1], static_cast<int>(conv.bias.size())};
  const Tensor spread{blocks[0] * Dim{stride[0]}, blocks[1] * Dim{stride[1]}, channels};
  TensorId id = builder.append(std::move(conv), {source.image.tensor}, phases);
  if (stride != Pair{1, 1}) id = builder.append(Reblock{stride, {1, 1}}, {id}, spread);
  // A pool of one pixel cuts off the phases that lie past the output.
  const Tensor cut{output[0], output[1], channels};
  define_image(site, source, cut.same_pixels(spread) ? id : builder.append(Pool{}, {id}, cut));
}

// EasyOCR pools a line's height after it has moved the width to where an image has its channels.
bool pools_last_axis(const Site& site) {
  if (!std::holds_alternative<View>(site.value(0))) return false;
  const Shape shape = site.shape(0);
  const auto all_are = [&](const std::string& name, int64_t value) {
    return std::ranges::all_of(site.node().integers(name),
                               [&](int64_t given) { return given == value; });
  };
  const Ints strides = site.node().integers("strides");
  return shape.size() == 4 && shape[1].open() && !shape[3].open() &&
         site.node().integers("kernel_shape") == Ints{1, shape[3].count} && all_are("pads", 0) &&
         all_are("dilations", 1) && (strides.empty() || strides[0] == 1) &&
         !site.node().text("auto_pad", "").starts_with("SAME");
}

void define_pool(const Site& site, bool average) {
  if (pools_last_axis(site)) {
    using enum AcrossChannels::Kind;
    return site.define(reduce(site.builder(), site.value(0), average ? kMean : kMax, {3}));
  }
  const Source source = source_of(site.builder(), site.value(0));
  const Placement placed = place_window(site.node(), source, site.node().integers("kernel_shape"),
                                        site.scope().has_margins);
  const bool pads_count = average && site.node().integer("count_include_pad", 0) != 0;
  const Pool pool{placed.window, average, pads_count ? placed.window.pad : source.zeros_before,
                  pads_count ? placed.pad_after : source.zeros_after};
  define_image(site, source,
               site.builder().append(pool, {source.image.tensor},
                                     {placed.output[0], placed.output[1], source.tensor.channels}));
}

}  // namespace

View settle_padded(Builder& builder, const Padded& padded) {
  const Source source = source_of(builder, padded);
  const Placement placed = place_window({}, source, {});
  const int channels = source.tensor.channels;
  const TensorId id = builder.append(
      Depthwise{placed.window, std::vector<float>(channels, 1), std::vector<float>(channels)},
      {source.image.tensor}, {placed.output[0], placed.output[1], channels});
  return builder.view_of_image({id, source.image.transposed}, source.rank);
}

OperatorTable window_operators() {
  return {
      {"AveragePool",
       {[](const Site& site) { define_pool(site, true); },
        "auto_pad=NOTSET|SAME_LOWER|SAME_UPPER|VALID ceil_mode count_include_pad dilations "
        "kernel_shape pads strides",
        "An image."}},
      {"Conv",
       {import_conv,
        "auto_pad=NOTSET|SAME_LOWER|SAME_UPPER|VALID dilations group kernel_shape pads strides",
        "An image, and constant weights. Groups other than depthwise run as a dense convolution."}},
      {"ConvTranspose",
       {import_conv_transpose,
        "auto_pad=NOTSET|SAME_LOWER|SAME_UPPER|VALID dilations group kernel_shape output_padding "
        "output_shape pads strides",
        "As for `Conv`. An open size must grow by exactly the stride."}},
      {"MaxPool",
       {[](const Site& site) { define_pool(site, false); },
        "auto_pad=NOTSET|SAME_LOWER|SAME_UPPER|VALID ceil_mode dilations kernel_shape pads "
        "storage_order strides",
        "An image, and no indices."}},
  };
}

}  // namespace ocrc::compiler
