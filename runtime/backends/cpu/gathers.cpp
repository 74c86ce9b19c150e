#include "runtime/backends/cpu/gathers.h"

#include <cmath>

namespace ocrc::runtime::cpu {
namespace {

bool holds(const View& view, int64_t row, int64_t column, int64_t channel) {
  return row >= 0 && row < view.rows && column >= 0 && column < view.columns && channel >= 0 &&
         channel < padded(view.channels);
}

void input(const Task& task, const fb::CpuInput& spec) {
  const auto* values = reinterpret_cast<const float*>(task.ports[0]);
  const size_t count = task.port_bytes / sizeof(float);
  size_t strides[3];
  for (uint32_t i = 0; i < 3; ++i) strides[i] = task.size.of(*spec.strides()->Get(i));
  const size_t side = spec.blocked() ? 2 : 1;
  const size_t room = task.output.channels / (side * side);
  const size_t channels = spec.channels();
  for_pixels(task, [&](int row, int column, float* to) {
    for (size_t y = row * side; y < (row + 1) * side; ++y) {
      for (size_t x = column * side; x < (column + 1) * side; ++x) {
        size_t at = y * strides[0] + x * strides[1];
        for (size_t i = 0; i < room; ++i, at += strides[2])
          *to++ = i < channels && at < count ? values[at] : 0;
      }
    }
  });
}

void fill(const Task& task, const fb::CpuFill& spec) {
  const size_t channels = task.output.channels;
  for_pixels(task, [&](int row, int column, float* to) {
    std::copy_n(spec.values()->data() + (row * task.output.columns + column) * channels, channels,
                to);
  });
}

void select(const Task& task, const fb::CpuSelect& spec) {
  for_pixels(task, [&](int row, int column, float* to) {
    const float* from = task.inputs[0].at(row, column);
    for (const int source : *spec.sources())
      *to++ = holds(task.inputs[0], 0, 0, source) ? from[source] : 0;
  });
}

void stack(const Task& task) {
  for_pixels(task, [&](int row, int column, float* to) {
    int pixel = row * task.output.columns + column;
    const View* part = task.inputs;
    for (; pixel >= part->pixels(); ++part) pixel -= part->pixels();
    std::copy_n(part->row(0) + pixel * part->stride, task.output.channels, to);
  });
}

void reblock(const Task& task, const fb::CpuReblock& spec) {
  const View& from = task.inputs[0];
  const uint32_t depth = task.output.channels / (spec.to_rows() * spec.to_columns());
  for_pixels(task, [&](int row, int column, float* to) {
    for (uint32_t y = row * spec.to_rows(); y < (row + 1) * spec.to_rows(); ++y) {
      for (uint32_t x = column * spec.to_columns(); x < (column + 1) * spec.to_columns();
           ++x, to += depth) {
        const auto own_row = static_cast<int>(y / spec.from_rows());
        const auto own_column = static_cast<int>(x / spec.from_columns());
        const int64_t channel =
            (int64_t{y % spec.from_rows()} * spec.from_columns() + x % spec.from_columns()) * depth;
        if (holds(from, own_row, own_column, channel + depth - 1)) {
          std::copy_n(from.at(own_row, own_column) + channel, depth, to);
        } else {
          std::fill_n(to, depth, 0.0F);
        }
      }
    }
  });
}

// The two input positions that an output position lies between.
struct Between {
  Between(int position, float scale, float offset, int size) {
    const float exact = static_cast<float>(position) * scale + offset;
    const float whole = std::floor(exact);
    const auto within = [&](float at) {
      return at > 0 ? static_cast<int>(std::min(at, static_cast<float>(size - 1))) : 0;
    };
    first = std::min(within(whole), size - 1);
    second = std::min(within(whole + 1), size - 1);
    share = exact - whole;
  }

  int first;
  int second;
  float share;  // of the second
};

void resize(const Task& task, const fb::CpuResize& spec) {
  const View& from = task.inputs[0];
  for_pixels(task, [&](int row, int column, float* to) {
    const Between y(row, spec.row_scale(), spec.row_offset(), from.rows);
    const Between x(column, spec.column_scale(), spec.column_offset(), from.columns);
    const float* a = from.at(y.first, x.first);
    if (!spec.linear()) {
      std::copy_n(a, from.channels, to);
      return;
    }
    const float* b = from.at(y.first, x.second);
    const float* c = from.at(y.second, x.first);
    const float* d = from.at(y.second, x.second);
    // A fixed count, which compilers turn into vectors.
    for (int group = 0; group < from.channels; group += kGroupChannels) {
      float values[kGroupChannels];
      for (int i = 0; i < kGroupChannels; ++i) {
        const float above = a[group + i] + (b[group + i] - a[group + i]) * x.share;
        const float below = c[group + i] + (d[group + i] - c[group + i]) * x.share;
        values[i] = above + (below - above) * y.share;
      }
      std::copy_n(values, kGroupChannels, to + group);
    }
  });
}

// Walks the elements that an index map names, from a flat index on.
class Odometer {
 public:
  Odometer(const Task& task, const fb::CpuCopy& spec, size_t index) : source_(task.inputs[0]) {
    std::copy_n(spec.offset()->data(), 3, at_);
    for (uint32_t i = spec.factors()->size(); i-- > 0;) {
      const fb::CpuFactor& factor = *spec.factors()->Get(i);
      const int extent = task.size.of(factor.extent());
      const Digit digit = {static_cast<int>(index % extent), extent, factor.axis(),
                           factor.stride()};
      at_[digit.axis] += digit.value * digit.stride;
      index /= extent;
      digits_[count_++] = digit;
    }
  }

  void copy(size_t count, float* to) {
    for (; count > 0; --count) {
      *to++ = holds(source_, at_[0], at_[1], at_[2])
                  ? source_.base[(at_[0] * source_.columns + at_[1]) * source_.stride + at_[2]]
                  : 0;
      for (Digit* digit = digits_; digit != digits_ + count_; ++digit) {
        at_[digit->axis] += digit->stride;
        if (++digit->value < digit->extent) break;
        at_[digit->axis] -= digit->stride * digit->extent;
        digit->value = 0;
      }
    }
  }

 private:
  struct Digit {
    int value;
    int extent;
    uint32_t axis;
    int64_t stride;
  };

  const View source_;
  int64_t at_[3];
  Digit digits_[kMostFactors];  // the fastest first
  size_t count_ = 0;
};

void copy(const Task& task, const fb::CpuCopy& spec) {
  const View& output = task.output;
  Odometer elements(task, spec, static_cast<size_t>(task.first) * output.columns * output.channels);
  if (output.base == nullptr) {
    elements.copy(task.port_bytes / sizeof(float), reinterpret_cast<float*>(task.ports[0]));
  } else {
    for_pixels(task, [&](int, int, float* to) { elements.copy(output.channels, to); });
  }
}

}  // namespace

void gather(const Task& task) {
  const fb::CpuOperation& spec = task.spec();
  if (const auto* kernel = spec.kernel_as_CpuInput()) return input(task, *kernel);
  if (const auto* kernel = spec.kernel_as_CpuFill()) return fill(task, *kernel);
  if (const auto* kernel = spec.kernel_as_CpuSelect()) return select(task, *kernel);
  if (const auto* kernel = spec.kernel_as_CpuReblock()) return reblock(task, *kernel);
  if (const auto* kernel = spec.kernel_as_CpuResize()) return resize(task, *kernel);
  if (const auto* kernel = spec.kernel_as_CpuCopy()) return copy(task, *kernel);
  stack(task);
}

}  // namespace ocrc::runtime::cpu
