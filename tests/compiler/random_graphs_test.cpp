#include <catch2/catch_test_macros.hpp>

#include "compiler/ir/print.h"
#include "compiler/passes/passes.h"
#include "compiler/reference/interpreter.h"
#include "tests/compiler/test_graph.h"

namespace ocrc::test {
namespace {

using enum Function;

// Mostly a chain, since that is where passes find work, with some branches that must stop them.
class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed) : random_(seed) {
    made_.push_back(graph_.input({4}, {4}, one_of({3, 4, 8, 16})));
  }

  Graph grow(int steps) && {
    for (int step = 0; step < steps; ++step) {
      made_.push_back(next(below(4) == 0 ? any() : made_.back()));
    }
    return graph_.with_outputs({made_.back(), any()});
  }

 private:
  int below(size_t count) { return static_cast<int>(random_() % count); }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  TensorId any() { return made_[below(made_.size())]; }

  // An earlier tensor with the pixels of `x`, and perhaps its channels; or else `x`.
  TensorId like(TensorId x, bool same_channels) {
    for (int attempt = 0; attempt < 8; ++attempt) {
      const TensorId other = any();
      if (graph_.tensor(other).same_pixels(graph_.tensor(x)) &&
          (!same_channels || graph_.tensor(other).channels == graph_.tensor(x).channels)) {
        return other;
      }
    }
    return x;
  }

  Window window() { return same({one_of({1, 1, 3}), one_of({1, 1, 2, 3})}); }

  TensorId select(TensorId x) {
    const int channels = graph_.tensor(x).channels;
    std::vector<int> sources(1 + below(channels));
    const bool in_order = below(2) == 0;
    int source = channels - static_cast<int>(sources.size());
    for (int& entry : sources) entry = in_order ? source++ : below(channels + 1) - 1;
    return graph_.add(Select{sources}, {x},
                      graph_.tensor(x).with_channels(static_cast<int>(sources.size())));
  }

  TensorId siblings(TensorId x, int channels) {
    const TensorId left = graph_.conv(x, channels, window());
    const TensorId right = graph_.conv(x, channels, window());
    return below(2) == 0 ? graph_.combine(kAdd, left, right) : graph_.concat({left, right});
  }

  TensorId next(TensorId x) {
    const Tensor shape = graph_.tensor(x);
    const int channels = one_of({4, 5, 8, 16});
    const bool small = shape.rows.count < 16;
    switch (below(14)) {
      case 0:
        return graph_.conv(x, channels, window());
      case 1:
        return graph_.conv(x, channels, same({3, 3}, {2, 2}));
      case 2:
        return graph_.depthwise(x, window());
      case 3:
      case 4: {
        const Function function = one_of({kAdd, kSub, kMul, kMax});
        return graph_.with(function, x, graph_.random(one_of({1, shape.channels})));
      }
      case 5:
        return graph_.apply(one_of({kSigmoid, kTanh, kGelu, kHardSwish}), x);
      case 6: {
        const Function function = one_of({kAdd, kAdd, kSub, kMin});
        return graph_.combine(function, x, like(x, true));
      }
      case 7:
        return graph_.combine(kMul, x,
                              below(2) == 0 ? graph_.gate(x, 4) : graph_.apply(kSigmoid, x));
      case 8:
        return graph_.concat({x, like(x, false)});
      case 9:
        return select(x);
      case 10:
        return siblings(x, channels);
      case 11:
        return small ? graph_.depth_to_space(shape.channels % 4 == 0 ? x : graph_.conv(x, 16), 2)
                     : x;
      case 12:
        return small ? graph_.upsample(x, 2) : x;
      default:
        return graph_.pool(x, {same({2, 2}, {2, 2}), below(2) == 0});
    }
  }

  std::mt19937 random_;
  TestGraph graph_;
  std::vector<TensorId> made_;
};

}  // namespace

TEST_CASE("the passes keep the results of seeded random graphs") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const Graph plain = RandomGraph(seed).grow(2 + static_cast<int>(seed % 10));
    Graph optimised = plain;
    optimise(optimised);
    const Probe probe = self_test_probes(plain)[0];
    const Results expected = interpret(plain, probe);
    const Results found = interpret(optimised, probe);
    INFO("seed " << seed << "\n" << to_string(plain) << to_string(optimised));
    for (size_t port = 0; port < expected.ports.size(); ++port) {
      REQUIRE(relative_error(found.ports[port], expected.ports[port]) < 1e-4);
    }
  }
}

}  // namespace ocrc::test
