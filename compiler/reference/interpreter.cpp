#include "compiler/reference/interpreter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "compiler/ir/sensitivity.h"
#include "compiler/reference/choices.h"
#include "compiler/reference/narrow_products.h"
#include "compiler/reference/recurrence.h"
#include "compiler/reference/sampling.h"
#include "compiler/reference/windows.h"
#include "compiler/same_math.h"

namespace ocrc::compiler {
namespace {

void softmax(std::span<float> values) {
  const float top = std::ranges::max(values);
  double sum = 0;
  for (float& value : values) sum += value = static_cast<float>(same::exp(value - top));
  for (float& value : values) value = static_cast<float>(value / sum);
}

float sum_of(std::span<const float> values) {
  return static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0));
}

float mean_of(std::span<const float> values) {
  return sum_of(values) / static_cast<float>(values.size());
}

float dot(std::span<const float> left, std::span<const float> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0F);
}

void layer_norm(std::span<float> values, float epsilon) {
  const float mean = mean_of(values);
  for (float& value : values) value -= mean;
  const float deviation =
      std::sqrt(dot(values, values) / static_cast<float>(values.size()) + epsilon);
  for (float& value : values) value /= deviation;
}

class Interpreter {
 public:
  Interpreter(const Graph& graph, const Probe& probe) : graph_(&graph), probe_(&probe) {}

  // Each tensor that may be rounded keeps only these bits of its values.
  Results run_all(uint32_t kept_bits) && {
    results_.tensors.resize(graph_->tensors.size());
    const std::vector<bool> exact = exact_tensors(*graph_);
    for (next_node_ = 0; next_node_ < graph_->nodes.size();) {
      const Node& node = graph_->nodes[next_node_++];
      node_ = &node;
      if (node.output != kNoTensor) {
        const Tensor& tensor = graph_->tensors[node.output];
        output() = Array(size(tensor.rows), size(tensor.columns), tensor.channels);
      }
      std::visit([this](const auto& operation) { this->run(operation); }, node.operation);
      if (node.output == kNoTensor || kept_bits == UINT32_MAX || exact[node.output]) continue;
      for (float& value : output().values)
        value = std::bit_cast<float>(std::bit_cast<uint32_t>(value) & kept_bits);
    }
    return std::move(results_);
  }

 private:
  [[nodiscard]] int size(Dim dim) const {
    return static_cast<int>(dim.at(probe_->granules, probe_->cross));
  }
  [[nodiscard]] const Array& input(size_t index = 0) const {
    return results_.tensors[node_->inputs[index]];
  }
  Array& output() { return results_.tensors[node_->output]; }

  template <typename Source>
  void read_source(bool blocked, int channels, const Source& source) {
    output().generate([&](int row, int column, int channel) {
      if (!blocked) return source(row, column, channel);
      const int phase = channel / kBlockedPixelChannels;
      const int own = channel % kBlockedPixelChannels;
      return own < channels ? source(2 * row + phase / 2, 2 * column + phase % 2, own) : 0;
    });
  }

  void gather(const IndexMap& map, std::span<float> into) const {
    for (size_t flat = 0; flat < into.size(); ++flat) {
      std::array<int64_t, 3> at = map.offset;
      auto rest = static_cast<int64_t>(flat);
      for (size_t i = map.factors.size(); i-- > 0; rest /= size(map.factors[i].extent)) {
        at.at(map.factors[i].axis) += rest % size(map.factors[i].extent) * map.factors[i].stride;
      }
      into[flat] =
          input().at(static_cast<int>(at[kRow]), static_cast<int>(at[kColumn]))[at[kChannel]];
    }
  }

  void run(const Input& operation) {
    const std::vector<float>& values = probe_->inputs[next_input_++];
    read_source(operation.blocked, operation.channels, [&](int row, int column, int channel) {
      return values[row * size(operation.strides[kRow]) +
                    column * size(operation.strides[kColumn]) +
                    channel * size(operation.strides[kChannel])];
    });
  }

  void run(const SampleImage& operation) {
    read_source(operation.blocked, 3, [&](int row, int column, int channel) {
      if (operation.transposed) std::swap(row, column);
      return sample_picture(operation, *probe_, column, row, channel);
    });
  }

  void run(const Fill& operation) { output().values = operation.values; }

  void run(const Pointwise& operation) {
    const std::vector<Term>& terms = operation.expression.terms;
    std::vector<float> values(terms.size());
    output().generate([&](int row, int column, int channel) {
      for (size_t i = 0; i < terms.size(); ++i) {
        const Term& term = terms[i];
        if (term.function == Function::kConstant) {
          values[i] = term.value(channel);
        } else if (term.function == Function::kRead) {
          const Array& source = results_.tensors[term.tensor];
          const auto pixel = source.pixels() == 1
                                 ? source.pixel(0)
                                 : source.at(row / term.upsample[0], column / term.upsample[1]);
          values[i] = pixel[source.channels == 1 ? 0 : channel];
        } else {
          values[i] =
              evaluate(term.function, values[term.left], term.right < 0 ? 0 : values[term.right]);
        }
      }
      return values.back();
    });
  }

  void run(const Conv& operation) {
    if (operation.operands == Operands::kF32) return slide(operation, input(), output());
    slide(narrowed(operation), narrowed_input(input(), operation.operands), output());
  }
  void run(const Depthwise& operation) { slide(operation, input(), output()); }
  void run(const Pool& operation) { slide(operation, input(), output()); }

  void run(const Mean&) {
    output().generate([&](int, int, int channel) {
      double sum = 0;
      for (int pixel = 0; pixel < input().pixels(); ++pixel) sum += input().pixel(pixel)[channel];
      return static_cast<float>(sum / input().pixels());
    });
  }

  void run(const AcrossChannels& operation) {
    using enum AcrossChannels::Kind;
    for (int pixel = 0; pixel < input().pixels(); ++pixel) {
      const auto values = input().pixel(pixel);
      const auto results = output().pixel(pixel);
      std::ranges::copy(values.first(results.size()), results.begin());
      switch (operation.kind) {
        case kMean:
          results[0] = mean_of(values);
          break;
        case kSum:
          results[0] = sum_of(values);
          break;
        case kMax:
          results[0] = std::ranges::max(values);
          break;
        case kSoftmax:
          softmax(results);
          break;
        case kLayerNorm:
          layer_norm(results, operation.epsilon);
          break;
      }
    }
  }

  void run(const Attention& operation) {
    const int steps = input().pixels();
    std::vector<float> weights(steps);
    for (int head = 0; head < operation.heads; ++head) {
      const auto part = [&](int step, size_t which) {
        return input().pixel(step).subspan((which * operation.heads + head) * operation.head_size,
                                           operation.head_size);
      };
      for (int query = 0; query < steps; ++query) {
        for (int key = 0; key < steps; ++key) {
          weights[key] = operation.scale * dot(part(query, 0), part(key, 1));
        }
        softmax(weights);
        for (int key = 0; key < steps; ++key) {
          for (int i = 0; i < operation.head_size; ++i) {
            output().pixel(query)[head * operation.head_size + i] += weights[key] * part(key, 2)[i];
          }
        }
      }
    }
  }

  void run(const Concat&) {
    output().generate([&](int row, int column, int channel) {
      size_t part = 0;
      const auto padded = [&] { return round_up(input(part).channels, kGroupChannels); };
      for (; channel >= padded(); ++part) channel -= padded();
      return channel < input(part).channels ? input(part).at(row, column)[channel] : 0;
    });
  }

  void run(const Select& operation) {
    output().generate([&](int row, int column, int channel) {
      return operation.sources[channel] < 0 ? 0
                                            : input().at(row, column)[operation.sources[channel]];
    });
  }

  void run(const Stack&) {
    auto next = output().values.begin();
    for (size_t i = 0; i < node_->inputs.size(); ++i)
      next = std::ranges::copy(input(i).values, next).out;
  }

  void reblock(const Reblock& operation, Array& into) const {
    const auto [from, to] = operation;
    const int channels = into.channels / (to[0] * to[1]);
    into.generate([&](int row, int column, int channel) {
      const int y = row * to[0] + channel / channels / to[1];
      const int x = column * to[1] + channel / channels % to[1];
      return input().at(
          y / from[0],
          x / from[1])[(y % from[0] * from[1] + x % from[1]) * channels + channel % channels];
    });
  }

  void run(const Reblock& operation) { reblock(operation, output()); }

  void run(const Resize& operation) {
    output().generate([&](int row, int column, int channel) {
      const float y = static_cast<float>(row) * operation.scale[0] + operation.offset[0];
      const float x = static_cast<float>(column) * operation.scale[1] + operation.offset[1];
      const auto at = [&](int down, int right) {
        return input().at(
            std::clamp(static_cast<int>(std::floor(y)) + down, 0, input().rows - 1),
            std::clamp(static_cast<int>(std::floor(x)) + right, 0, input().columns - 1))[channel];
      };
      if (!operation.linear) return at(0, 0);
      const float across = x - std::floor(x);
      return std::lerp(std::lerp(at(0, 0), at(0, 1), across), std::lerp(at(1, 0), at(1, 1), across),
                       y - std::floor(y));
    });
  }

  void run(const Copy& operation) { gather(operation.map, output().values); }

  void run(const MatMul&) {
    output().generate(
        [&](int batch, int m, int n) { return dot(input(0).at(batch, m), input(1).at(batch, n)); });
  }

  void run(const PickRows& operation) {
    pick_rows(input(), operation.blends ? &input(1) : nullptr,
              operation.table.empty() ? input(node_->inputs.size() - 1).values : operation.table,
              output());
  }
  void run(const PickChannels&) { pick_channels(input(0), input(1), output()); }
  void run(const Scatter& operation) {
    scatter(operation.merge, input(1), input(2), output() = input());
  }
  void run(const Rank&) { rank(input(), output()); }
  void run(const Suppress&) { suppress(input(0), input(1), input(2), output()); }
  void run(const Recurrence& operation) { recur(operation, input(0), input(1), output()); }

  void run(const Largest&) {
    const int count = input().pixels() / output().rows;
    output().generate([&](int row, int, int channel) {
      float top = -INFINITY;
      for (int i = 0; i < count; ++i) top = std::max(top, input().pixel(row * count + i)[channel]);
      return top;
    });
  }

  void run(const Reverse&) {
    output().generate([&](int row, int column, int channel) {
      return input().at(input().rows - 1 - row, column)[channel];
    });
  }

  void run(const Carry&) {
    output() = input();
    body_ = next_node_;
    passes_ = 0;
  }

  void run(const Update& operation) {
    results_.tensors[node_->inputs[1]] = output() = input();
    if (operation.passes != 0 && ++passes_ < operation.passes && output().values[0] != 0)
      next_node_ = body_;
  }

  void run(const Output& operation) {
    gather(operation.map, results_.ports.emplace_back(size(product(operation.shape))));
  }

  void run(const MapOutput&) {
    Array map(input().rows * kMapBlock, input().columns * kMapBlock, 1);
    reblock({{kMapBlock, kMapBlock}, {1, 1}}, map);
    for (float& value : map.values) value = std::round(std::clamp(value, 0.0F, 1.0F) * 255);
    results_.ports.push_back(std::move(map.values));
  }

  void run(const ArgMax&) {
    Array probabilities = input();
    std::vector<float> classes;
    std::vector<float> scores;
    std::vector<float> substitutes;
    std::vector<float> substitute_scores;
    for (int step = 0; step < probabilities.pixels(); ++step) {
      const auto values = probabilities.pixel(step);
      const size_t substitute = best_allowed(values);
      const float shortfall = values[substitute] - std::ranges::max(values);
      softmax(values);
      const auto best = std::ranges::max_element(values);
      classes.push_back(static_cast<float>(best - values.begin()));
      scores.insert(scores.end(), {*best, values.back()});
      substitutes.push_back(static_cast<float>(substitute));
      substitute_scores.push_back(substitute != 0 ? shortfall + static_cast<float>(same::log(*best))
                                                  : 0);
    }
    results_.ports.insert(results_.ports.end(), {classes, scores, substitutes, substitute_scores});
  }

  // The blank, if there is no limit.
  [[nodiscard]] size_t best_allowed(std::span<const float> logits) const {
    size_t best = 0;
    for (size_t i = 1; i < logits.size() && !probe_->allowed.empty(); ++i) {
      const bool allowed = (probe_->allowed[i / 32] >> i % 32 & 1) != 0;
      if (allowed && (best == 0 || logits[i] > logits[best])) best = i;
    }
    return best;
  }

  const Graph* graph_;
  const Probe* probe_;
  const Node* node_ = nullptr;
  size_t next_node_ = 0;
  size_t next_input_ = 0;
  size_t body_ = 0;  // the first node in that of the last loop
  int passes_ = 0;
  Results results_;
};

}  // namespace

Results interpret(const Graph& graph, const Probe& probe) {
  return Interpreter(graph, probe).run_all(UINT32_MAX);
}

Results interpret_coarsely(const Graph& graph, const Probe& probe) {
  return Interpreter(graph, probe).run_all(UINT32_MAX << 14);
}

}  // namespace ocrc::compiler
