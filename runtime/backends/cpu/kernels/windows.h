// Depthwise convolutions and pools. A run is six output pixels of a row, for one vector of
// channels; each input pixel under it is loaded once for all the taps that use it.
#pragma once

#include "runtime/backends/cpu/kernels/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

constexpr int kRun = 6;

// The taps of a window at `start` that lie in [low, high).
struct Taps {
  Taps(const fb::CpuAxis& axis, int start, int low, int high) {
    const auto dilation = static_cast<int>(axis.dilation());
    const auto below = [&](int limit) {
      const int distance = std::max(limit - start, 0);
      return std::min(dilation == 1 ? distance : ceil_div(distance, dilation),
                      static_cast<int>(axis.size()));
    };
    first = below(low);
    end = below(high);
  }
  [[nodiscard]] int count() const { return end - first; }

  int first;
  int end;
};

// With a kWidth of 0, the window is any, and is taken tap by tap.
template <int kWidth, int kStride>
class Slider {
 public:
  Slider(const Task& task, const fb::CpuWindow& window)
      : task_(task), down_(window.rows()), across_(window.columns()) {}

  // start(row, column, count) precedes each run; then for each vector of its channels:
  // begin(channel, sums), combine(sum, value, weight) for each tap, end(channel, part, sums).
  template <typename Work>
  HWY_INLINE void slide(Work& work) const {
    const View& input = task_.inputs[0];
    const size_t width = padded(input.channels);
    const int stride = kWidth != 0 ? kStride : static_cast<int>(across_.stride());
    const int columns = task_.output.columns;
    for (int row = task_.first; row < task_.end; ++row) {
      const int top = row * static_cast<int>(down_.stride()) - down_.pad();
      const Taps rows(down_, top, 0, input.rows);
      for (int column = 0; column < columns; column += kRun) {
        const int left = column * stride - across_.pad();
        work.start(row, column, std::min(kRun, columns - column));
        if (left >= 0 && left + span_of(across_, kRun) <= input.columns) {
          for_vectors(width, [&](size_t at, auto part)
                                 HWY_ATTR { run<true>(work, rows, top, left, at, part); });
        } else {
          for_vectors(width, [&](size_t at, auto part)
                                 HWY_ATTR { run<false>(work, rows, top, left, at, part); });
        }
      }
    }
  }

 private:
  template <bool kIsInside, typename Work, typename Part>
  HWY_INLINE void run(const Work& work, Taps rows, int top, int left, size_t channel,
                      Part part) const {
    const View& input = task_.inputs[0];
    const auto pixel = static_cast<ptrdiff_t>(input.stride);
    const auto columns = static_cast<unsigned>(input.columns);
    const ptrdiff_t ahead = (columns > 2 * kRun * kStride ? 2 * kRun * kStride : columns) * pixel;
    Floats sums[kRun];
    work.begin(channel, sums);
    for (int tap = rows.first; tap < rows.end; ++tap) {
      const float* values = input.row(top + tap * static_cast<int>(down_.dilation())) + channel;
      if constexpr (kWidth != 0) {
        Floats weights[kWidth];
        OCRC_UNROLLED
        for (int i = 0; i < kWidth; ++i) weights[i] = work.weight(tap * kWidth + i, channel);
        ptrdiff_t at = left * pixel;
        OCRC_UNROLLED
        for (int offset = 0; offset < (kRun - 1) * kStride + kWidth; ++offset, at += pixel) {
          if (!kIsInside && static_cast<unsigned>(left + offset) >= columns) continue;
          const Floats value = part.load(values + at);
          // The next row is often in the last cache, and its pixels are too far apart to be
          // foreseen.
          if (tap + 1 == rows.end) hwy::Prefetch(values + at + ahead);
          OCRC_UNROLLED
          for (int i = 0; i < kRun; ++i) {
            const int own = offset - i * kStride;
            if (own >= 0 && own < kWidth) sums[i] = work.combine(sums[i], value, weights[own]);
          }
        }
      } else {
        const auto taps = static_cast<int>(across_.size());
        for (int own = 0; own < taps; ++own) {
          const Floats weight = work.weight(tap * taps + own, channel);
          OCRC_UNROLLED
          for (int i = 0; i < kRun; ++i) {
            const int at = left + i * static_cast<int>(across_.stride()) +
                           own * static_cast<int>(across_.dilation());
            if (!kIsInside && static_cast<unsigned>(at) >= columns) continue;
            sums[i] = work.combine(sums[i], part.load(values + at * pixel), weight);
          }
        }
      }
    }
    work.end(channel, part, sums);
  }

  const Task task_;
  const fb::CpuAxis down_;
  const fb::CpuAxis across_;
};

class DepthwiseWork {
 public:
  DepthwiseWork(const Task& task, const fb::CpuFinish& finish)
      : output_(task.output),
        addend_(finish.addend() >= 0 ? task.operands[finish.addend()] : View{}),
        bias_(task.operation->channel_values),
        weights_(static_cast<const float*>(task.operation->weights)),
        width_(task.operation->shape.width()),
        least_(finish.least()),
        most_(finish.most()),
        is_plain_(finish.addend() < 0 && least_ == -kInfinity && most_ == kInfinity) {}

  HWY_INLINE void start(int row, int column, int count) {
    to_ = output_.at(row, column);
    added_ = addend_.base != nullptr ? addend_.at(row, column) : nullptr;
    count_ = count;
  }
  HWY_INLINE void begin(size_t channel, Floats* sums) const {
    OCRC_UNROLLED
    for (int i = 0; i < kRun; ++i) sums[i] = load(bias_ + channel);
  }
  [[nodiscard]] HWY_INLINE Floats weight(int tap, size_t channel) const {
    return load(weights_ + tap * width_ + channel);
  }
  static HWY_INLINE Floats combine(Floats sum, Floats value, Floats weight) {
    return hn::MulAdd(value, weight, sum);
  }
  template <typename Part>
  HWY_INLINE void end(size_t channel, Part part, Floats* sums) const {
    OCRC_UNROLLED
    for (int i = 0; i < kRun; ++i) {
      if (i == count_) break;
      if (!is_plain_) {
        if (added_ != nullptr)
          sums[i] = hn::Add(sums[i], part.load(added_ + i * addend_.stride + channel));
        sums[i] = bounded(sums[i], all(least_), all(most_));
      }
      part.store(sums[i], to_ + i * output_.stride + channel);
    }
  }

 private:
  const View output_;
  const View addend_;
  const float* bias_;
  const float* weights_;
  size_t width_;
  float least_;
  float most_;
  bool is_plain_;
  float* to_ = nullptr;
  const float* added_ = nullptr;
  int count_ = 0;
};

template <bool kAverages>
class PoolWork {
 public:
  PoolWork(const Task& task, const fb::CpuPool& pool)
      : output_(task.output),
        down_(pool.window()->rows()),
        across_(pool.window()->columns()),
        rows_(task.inputs[0].rows),
        columns_(task.inputs[0].columns),
        top_(-static_cast<int>(pool.zero_rows_before())),
        bottom_(rows_ + static_cast<int>(pool.zero_rows_after())),
        left_(-static_cast<int>(pool.zero_columns_before())),
        right_(columns_ + static_cast<int>(pool.zero_columns_after())) {}

  // The zeros beside an item count towards an average, and are candidates for a maximum.
  HWY_INLINE void start(int row, int column, int count) {
    to_ = output_.at(row, column);
    count_ = count;
    if (!kAverages && top_ == 0 && left_ == 0 && bottom_ == rows_ && right_ == columns_) return;
    const int top = row * static_cast<int>(down_.stride()) - down_.pad();
    const int counted_rows = Taps(down_, top, top_, bottom_).count();
    const int real_rows = Taps(down_, top, 0, rows_).count();
    for (int i = 0; i < count; ++i) {
      const int left = (column + i) * static_cast<int>(across_.stride()) - across_.pad();
      const int counted = counted_rows * Taps(across_, left, left_, right_).count();
      const bool has_zeros = counted != real_rows * Taps(across_, left, 0, columns_).count();
      per_pixel_[i] = kAverages ? 1 / static_cast<float>(counted) : has_zeros ? 0 : kLowest;
    }
  }
  HWY_INLINE void begin(size_t /*channel*/, Floats* sums) const {
    OCRC_UNROLLED
    for (int i = 0; i < kRun; ++i) sums[i] = all(kAverages ? 0 : per_pixel_[i]);
  }
  static HWY_INLINE Floats weight(int /*tap*/, size_t /*channel*/) { return all(0); }
  static HWY_INLINE Floats combine(Floats sum, Floats value, Floats /*weight*/) {
    return kAverages ? hn::Add(sum, value) : hn::Max(sum, value);
  }
  template <typename Part>
  HWY_INLINE void end(size_t channel, Part part, const Floats* sums) const {
    OCRC_UNROLLED
    for (int i = 0; i < kRun; ++i) {
      if (i == count_) break;
      part.store(kAverages ? hn::Mul(sums[i], all(per_pixel_[i])) : sums[i],
                 to_ + i * output_.stride + channel);
    }
  }

 private:
  static constexpr float kLowest = std::numeric_limits<float>::lowest();

  const View output_;
  const fb::CpuAxis down_;
  const fb::CpuAxis across_;
  int rows_, columns_;
  int top_, bottom_, left_, right_;
  // An average's factor, or what a maximum starts from.
  float per_pixel_[kRun] = {kLowest, kLowest, kLowest, kLowest, kLowest, kLowest};
  float* to_ = nullptr;
  int count_ = 0;
};

template <int kWidth, int kStride, typename Work>
HWY_NOINLINE void slide(const Task& task, const fb::CpuWindow& window, const Work& given) {
  Work work = given;  // a copy, which the compiler knows that no store changes
  Slider<kWidth, kStride>(task, window).slide(work);
}

inline bool is_window(const fb::CpuAxis& axis, uint32_t size, uint32_t stride) {
  return axis.size() == size && axis.stride() == stride && axis.dilation() == 1;
}

inline void depthwise(const Task& task, const fb::CpuDepthwise& spec) {
  const fb::CpuWindow& window = *spec.window();
  const DepthwiseWork work(task, *spec.finish());
  if (is_window(window.columns(), 3, 1)) return slide<3, 1>(task, window, work);
  if (is_window(window.columns(), 3, 2)) return slide<3, 2>(task, window, work);
  if (is_window(window.columns(), 5, 1)) return slide<5, 1>(task, window, work);
  if (is_window(window.columns(), 7, 1)) return slide<7, 1>(task, window, work);
  slide<0, 0>(task, window, work);
}

inline void pool(const Task& task, const fb::CpuPool& spec) {
  const fb::CpuWindow& window = *spec.window();
  if (spec.average()) return slide<0, 0>(task, window, PoolWork<true>(task, spec));
  if (is_window(window.columns(), 2, 1))
    return slide<2, 1>(task, window, PoolWork<false>(task, spec));
  slide<0, 0>(task, window, PoolWork<false>(task, spec));
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
