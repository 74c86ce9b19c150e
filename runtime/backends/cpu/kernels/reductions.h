// Sums over pixels and over channels, and the products of two tensors. All are FP32, in an order
// that depends on the item alone.
#pragma once

#include "runtime/backends/cpu/kernels/functions.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

// Of `count` pixels, `stride` floats apart, times `factor`.
inline void sum_pixels(const float* from, size_t stride, int count, int channels, float factor,
                       float* to) {
  for_vectors(padded(channels), [&](size_t at, auto part) HWY_ATTR {
    Floats even = all(0);
    Floats odd = all(0);
    int pixel = 0;
    for (; pixel + 1 < count; pixel += 2) {
      even = hn::Add(even, part.load(from + pixel * stride + at));
      odd = hn::Add(odd, part.load(from + (pixel + 1) * stride + at));
    }
    if (pixel < count) even = hn::Add(even, part.load(from + pixel * stride + at));
    part.store(hn::Mul(hn::Add(even, odd), all(factor)), to + at);
  });
}

inline void row_sums(const Task& task) {
  const View& input = task.inputs[0];
  for (int row = task.first; row < task.end; ++row) {
    sum_pixels(input.row(row), input.stride, input.columns, input.channels, 1,
               task.output.row(row));
  }
}

inline void mean(const Task& task, const fb::CpuMean& spec) {
  const View& sums = task.inputs[0];
  const float pixels =
      static_cast<float>(sums.rows) * static_cast<float>(task.size.of(*spec.columns()));
  sum_pixels(sums.row(0), sums.stride, sums.rows, sums.channels, 1 / pixels, task.output.row(0));
}

inline float sum_of(const float* values, size_t count) {
  Floats sums = all(0);
  for (size_t at = 0; at < count; at += kLanes) sums = hn::Add(sums, load_or(0, values, at, count));
  return sum_of(sums);
}

inline float largest_of(const float* values, size_t count) {
  Floats tops = all(-kInfinity);
  for (size_t at = 0; at < count; at += kLanes)
    tops = hn::Max(tops, load_or(-kInfinity, values, at, count));
  return largest_of(tops);
}

inline void scale(float* values, size_t count, float shift, float factor, const float* from) {
  for (size_t at = 0; at < count; at += kLanes) {
    store_within(hn::Mul(hn::Add(load_or(0, from, at, count), all(shift)), all(factor)), values, at,
                 count);
  }
}

// Leaves the exponentials in `to`, and returns their sum.
inline float exponentials(const float* from, size_t count, float* to) {
  const Floats top = all(largest_of(from, count));
  Floats sums = all(0);
  for (size_t at = 0; at < count; at += kLanes) {
    const Floats values = exp(hn::Sub(load_or(-kInfinity, from, at, count), top));
    sums = hn::Add(sums, values);
    store_within(values, to, at, count);
  }
  return sum_of(sums);
}

inline void layer_norm(const float* from, size_t count, float epsilon, float* to) {
  const float average = sum_of(from, count) / static_cast<float>(count);
  Floats squares = all(0);
  for (size_t at = 0; at < count; at += kLanes) {
    const Floats centred = hn::Sub(load_or(average, from, at, count), all(average));
    squares = hn::MulAdd(centred, centred, squares);
  }
  scale(to, count, -average, 1 / std::sqrt(sum_of(squares) / static_cast<float>(count) + epsilon),
        from);
}

inline void across_channels(const Task& task, const fb::CpuAcrossChannels& spec) {
  const View& input = task.inputs[0];
  const size_t count = input.channels;
  for (int pixel = 0; pixel < task.pixels(); ++pixel) {
    const float* from = input.row(task.first) + pixel * input.stride;
    float* to = task.output.row(task.first) + pixel * task.output.stride;
    switch (spec.reduction()) {
      case fb::CpuReduction::Mean:
        *to = sum_of(from, count) / static_cast<float>(count);
        break;
      case fb::CpuReduction::Sum:
        *to = sum_of(from, count);
        break;
      case fb::CpuReduction::Max:
        *to = largest_of(from, count);
        break;
      case fb::CpuReduction::Softmax:
        scale(to, count, 0, 1 / exponentials(from, count, to), to);
        break;
      default:
        layer_norm(from, count, spec.epsilon(), to);
    }
  }
}

constexpr int kQueries = 4;

// For each of kQueries lists of `count` factors: the sum of that many rows, each times its factor.
// Rows and results are `width` floats, in whole groups.
HWY_INLINE void mix_rows(const float* const* factors, const float* rows, size_t stride, int count,
                         size_t width, float* const* results) {
  for_vectors(width, [&](size_t at, auto part) HWY_ATTR {
    Floats sums[kQueries] = {all(0), all(0), all(0), all(0)};
    for (int row = 0; row < count; ++row) {
      const Floats values = part.load(rows + row * stride + at);
      OCRC_UNROLLED
      for (int i = 0; i < kQueries; ++i)
        sums[i] = hn::MulAdd(all(factors[i][row]), values, sums[i]);
    }
    OCRC_UNROLLED
    for (int i = 0; i < kQueries; ++i) part.store(sums[i], results[i] + at);
  });
}

// `count` rows of `depth` floats become `depth` rows, padded with zeros to `width`.
inline void transpose(const float* from, size_t stride, int count, int depth, float factor,
                      size_t width, float* to) {
  for (int i = 0; i < depth; ++i, to += width) {
    for (int row = 0; row < count; ++row) to[row] = from[row * stride + i] * factor;
    std::fill(to + count, to + width, 0.0F);
  }
}

inline void attention(const Task& task, const fb::CpuAttention& spec) {
  const View& input = task.inputs[0];
  const int steps = input.pixels();
  const auto size = static_cast<int>(spec.head_size());
  const size_t part = size_t{spec.heads()} * size;
  const size_t width = round_up(steps, kWidestLanes);
  float* keys = task.scratch;
  for (size_t head = 0; head < part; head += size) {
    transpose(input.row(0) + part + head, input.stride, steps, size, spec.scale(), width, keys);
    for (int first = 0; first < task.pixels(); first += kQueries) {
      const float* queries[kQueries];
      float* weights[kQueries];
      float* results[kQueries];
      for (int i = 0; i < kQueries; ++i) {
        const size_t pixel = std::min(first + i, task.pixels() - 1);
        queries[i] = input.row(task.first) + pixel * input.stride + head;
        weights[i] = keys + (size + i) * width;
        results[i] = task.output.row(task.first) + pixel * task.output.stride + head;
      }
      mix_rows(queries, keys, width, size, padded(steps), weights);
      for (float* own : weights) scale(own, steps, 0, 1 / exponentials(own, steps, own), own);
      mix_rows(weights, input.row(0) + 2 * part + head, input.stride, steps, size, results);
    }
  }
}

inline void matmul(const Task& task) {
  const View& left = task.inputs[0];
  const View& right = task.inputs[1];
  const size_t width = padded(right.columns);
  for (int batch = task.first; batch < task.end; ++batch) {
    transpose(right.row(batch), right.stride, right.columns, right.channels, 1, width,
              task.scratch);
    for (int first = 0; first < left.columns; first += kQueries) {
      const float* factors[kQueries];
      float* results[kQueries];
      for (int i = 0; i < kQueries; ++i) {
        factors[i] = left.at(batch, std::min(first + i, left.columns - 1));
        results[i] = task.output.at(batch, std::min(first + i, left.columns - 1));
      }
      mix_rows(factors, task.scratch, width, right.channels, width, results);
    }
  }
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
