#include "tests/compiler/random_layers.h"

namespace ocrc::test {
namespace {

using enum Function;

class RandomLayers {
 public:
  RandomLayers(TestGraph& graph, TensorId input, std::mt19937& random)
      : graph_(&graph), random_(&random), made_{input} {}

  std::vector<TensorId> add(size_t count) && {
    while (made_.size() <= count) made_.push_back(next(below(4) == 0 ? any() : made_.back()));
    return std::move(made_);
  }

 private:
  int below(size_t count) { return static_cast<int>((*random_)() % count); }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  TensorId any() { return made_[below(made_.size())]; }

  // An earlier tensor with the pixels of `x`, and perhaps its channels; or else `x`.
  TensorId like(TensorId x, bool same_channels) {
    for (int attempt = 0; attempt < 8; ++attempt) {
      const TensorId other = any();
      if (graph_->tensor(other).same_pixels(graph_->tensor(x)) &&
          (!same_channels || graph_->tensor(other).channels == graph_->tensor(x).channels)) {
        return other;
      }
    }
    return x;
  }

  Window window(Pair stride = {1, 1}) {
    const Pair size{one_of({1, 1, 1, 2, 3}), one_of({1, 1, 1, 2, 3, 5})};
    return same(size, stride, {one_of({1, 1, 1, 2}), one_of({1, 1, 1, 2})});
  }

  TensorId across_channels(TensorId x) {
    using enum AcrossChannels::Kind;
    if (below(2) == 0) {
      return graph_->add(AcrossChannels{one_of({kSoftmax, kLayerNorm}), 1}, {x}, graph_->tensor(x));
    }
    const AcrossChannels reduction{one_of({kMean, AcrossChannels::Kind::kMax})};
    return graph_->combine(kAdd, x,
                           graph_->add(reduction, {x}, graph_->tensor(x).with_channels(1)));
  }

  TensorId select(TensorId x) {
    const int channels = graph_->tensor(x).channels;
    std::vector<int> sources(1 + below(channels));
    const bool in_order = below(2) == 0;
    int source = channels - static_cast<int>(sources.size());
    for (int& entry : sources) entry = in_order ? source++ : below(channels + 1) - 1;
    return graph_->add(Select{sources}, {x},
                       graph_->tensor(x).with_channels(static_cast<int>(sources.size())));
  }

  TensorId siblings(TensorId x, int channels) {
    const TensorId left = graph_->conv(x, channels, window());
    const TensorId right = graph_->conv(x, channels, window());
    return below(2) == 0 ? graph_->combine(kAdd, left, right) : graph_->concat({left, right});
  }

  TensorId next(TensorId x) {
    const Tensor shape = graph_->tensor(x);
    const int channels = one_of({1, 4, 5, 8, 16, 24});
    const bool small = shape.rows.count < 16;
    const auto halving = [&](Dim size) {
      return size.open() && size.count % 2 != 0 ? 1 : one_of({1, 2, 2, 2});
    };
    const Pair stride{halving(shape.rows), halving(shape.columns)};
    switch (below(16)) {
      case 0:
        return graph_->conv(x, channels, window());
      case 1:
        return graph_->conv(x, channels, window(stride));
      case 2:
        return graph_->depthwise(x, window());
      case 3:
      case 4: {
        const Function function = one_of({kAdd, kSub, kMul, kMax});
        return graph_->with(function, x, graph_->random(one_of({1, shape.channels})));
      }
      case 5:
        return graph_->apply(one_of({kSigmoid, kTanh, kGelu, kHardSwish}), x);
      case 6: {
        const Function function = one_of({kAdd, kAdd, kSub, kMin});
        return graph_->combine(function, x, like(x, true));
      }
      case 7:
        return graph_->combine(kMul, x,
                               below(2) == 0 ? graph_->gate(x, 4) : graph_->apply(kSigmoid, x));
      case 8:
        return graph_->concat({x, like(x, false)});
      case 9:
        return select(x);
      case 10:
        return siblings(x, channels);
      case 11:
        return small ? graph_->depth_to_space(shape.channels % 4 == 0 ? x : graph_->conv(x, 16), 2)
                     : x;
      case 12:
        return small ? graph_->upsample(x, 2) : x;
      case 13:
        return graph_->depthwise(x, window(stride));
      case 14:
        return across_channels(x);
      default:
        return graph_->pool(x, {same({2, 2}, stride), below(2) == 0});
    }
  }

  TestGraph* graph_;
  std::mt19937* random_;
  std::vector<TensorId> made_;
};

}  // namespace

std::vector<TensorId> add_random_layers(TestGraph& graph, TensorId input, size_t count,
                                        std::mt19937& random) {
  return RandomLayers(graph, input, random).add(count);
}

}  // namespace ocrc::test
