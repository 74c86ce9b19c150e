#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

constexpr int kBlockChannels = 4 * kBlockedPixelChannels;

void read_blocks(Conv& conv, int channels) {
  const Window& old = conv.window;
  Window window;
  for (const Axis axis : {kRow, kColumn}) {
    window.pad[axis] = ceil_div(old.pad[axis], 2);
    window.size[axis] =
        static_cast<int>(floor_div(old.size[axis] - 1 - old.pad[axis], 2)) + window.pad[axis] + 1;
  }
  const size_t outputs = conv.bias.size();
  std::vector<float> weights(size_t{kBlockChannels} * window.taps() * outputs);
  for (int tap = 0; tap < old.taps(); ++tap) {
    const int row = tap / old.size[1] - old.pad[0] + 2 * window.pad[0];
    const int column = tap % old.size[1] - old.pad[1] + 2 * window.pad[1];
    const size_t first = (row / 2 * window.size[1] + column / 2) * kBlockChannels +
                         (row % 2 * 2 + column % 2) * kBlockedPixelChannels;
    for (size_t i = 0; i < channels * outputs; ++i) {
      weights[first * outputs + i] = conv.weights[outputs * tap * channels + i];
    }
  }
  conv.window = window;
  conv.weights = std::move(weights);
}

}  // namespace

void block_inputs(Graph& graph) {
  for (Node& node : graph.nodes) {
    bool* blocked = nullptr;
    if (auto* input = node.as<Input>()) blocked = &input->blocked;
    if (auto* sample = node.as<SampleImage>()) blocked = &sample->blocked;
    Node* reader = blocked != nullptr ? graph.sole_reader(node.output) : nullptr;
    Conv* conv = reader != nullptr ? reader->as<Conv>() : nullptr;
    if (conv == nullptr) continue;
    Tensor& tensor = graph.tensors[node.output];
    const auto rows = divide(tensor.rows, {2});
    const auto columns = divide(tensor.columns, {2});
    if (!rows || !columns || tensor.channels > kBlockedPixelChannels ||
        conv->window.stride != Pair{2, 2} || conv->window.dilation != Pair{1, 1}) {
      continue;
    }
    read_blocks(*conv, tensor.channels);
    tensor = {*rows, *columns, kBlockChannels};
    *blocked = true;
  }
}

}  // namespace ocrc::compiler
