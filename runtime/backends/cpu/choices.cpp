#include "runtime/backends/cpu/choices.h"

#include <cstring>
#include <limits>

#include "runtime/plan/elements.h"
#include "runtime/plan/weights.h"

namespace ocrc::runtime::cpu {
namespace {

// Negative unless it is below `size`.
int64_t index_of(float value, uint64_t size) {
  return value >= 0 && value < static_cast<double>(size) ? static_cast<int64_t>(value) : -1;
}

// A fixed count, which compilers turn into vectors.
void add_scaled(const float* from, float factor, int channels, float* to) {
  for (int group = 0; group < channels; group += kGroupChannels) {
    float values[kGroupChannels];
    for (int i = 0; i < kGroupChannels; ++i) values[i] = to[group + i] + from[group + i] * factor;
    std::copy_n(values, kGroupChannels, to + group);
  }
}

void pick_rows(const Task& task, const fb::CpuPickRows& spec) {
  const View& indices = task.inputs[0];
  const View& table = task.inputs[spec.blends() ? 2 : 1];
  const fb::Matrix* matrix = task.operation->matrix;
  const int width = task.output.channels;
  const uint64_t rows = matrix != nullptr ? element_count(*matrix) / width : table.pixels();
  for_pixels(task, [&](int row, int column, float* to) {
    std::fill_n(to, padded(width), 0.0F);
    for (int tap = 0; tap < indices.channels; ++tap) {
      const int64_t index = index_of(indices.at(row, column)[tap], rows);
      if (index < 0) continue;
      for (int i = 0; matrix != nullptr && i < width; ++i) {
        task.scratch[i] = static_cast<float>(
            element_at(matrix->bytes()->data(), matrix->element(), index * width + i));
      }
      add_scaled(matrix != nullptr ? task.scratch : table.base + index * table.stride,
                 spec.blends() ? task.inputs[1].at(row, column)[tap] : 1, width, to);
    }
  });
}

void pick_channels(const Task& task) {
  for_pixels(task, [&](int row, int column, float* to) {
    const float* values = task.inputs[0].at(row, column);
    const float* indices = task.inputs[1].at(row, column);
    for (int i = 0; i < task.output.channels; ++i) {
      const int64_t index = index_of(indices[i], task.inputs[0].channels);
      to[i] = index < 0 ? 0 : values[index];
    }
  });
}

float merged(fb::CpuMerge merge, float old, float update) {
  switch (merge) {
    case fb::CpuMerge::Add:
      return old + update;
    case fb::CpuMerge::Mul:
      return old * update;
    case fb::CpuMerge::Min:
      return std::min(old, update);
    case fb::CpuMerge::Max:
      return std::max(old, update);
    default:
      return update;
  }
}

void scatter(const Task& task, fb::CpuMerge merge) {
  for_pixels(task, [&](int row, int column, float* to) {
    std::copy_n(task.inputs[0].at(row, column), task.output.channels, to);
    const float* indices = task.inputs[1].at(row, column);
    const float* updates = task.inputs[2].at(row, column);
    for (int i = 0; i < task.inputs[1].channels; ++i) {
      const int64_t index = index_of(indices[i], task.output.channels);
      if (index >= 0) to[index] = merged(merge, to[index], updates[i]);
    }
  });
}

// Sorts the values above `floor` from the largest, and equal ones in their order. Each key has an
// index in its low half. Integers, unlike floats, are in order even with a NaN among them.
size_t sort_keys(const float* values, int count, const float* floor, uint64_t* keys) {
  size_t kept = 0;
  for (int i = 0; i < count; ++i) {
    if (floor != nullptr && !(values[i] > *floor)) continue;
    const float value = values[i] + 0.0F;  // so that -0 equals 0
    uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    keys[kept++] = uint64_t{bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFFU} << 32 | i;
  }
  std::sort(keys, keys + kept);
  return kept;
}

void rank(const Task& task) {
  auto* keys = reinterpret_cast<uint64_t*>(task.scratch);
  for_pixels(task, [&](int row, int column, float* to) {
    const size_t count =
        sort_keys(task.inputs[0].at(row, column), task.output.channels, nullptr, keys);
    for (size_t i = 0; i < count; ++i) to[static_cast<uint32_t>(keys[i])] = static_cast<float>(i);
  });
}

bool overlaps(const float* one, const float* other, float most) {
  const auto area = [](const float* box) { return (box[2] - box[0]) * (box[3] - box[1]); };
  const auto shared = [&](int axis) {
    return std::max(std::min(one[axis + 2], other[axis + 2]) - std::max(one[axis], other[axis]),
                    0.0F);
  };
  const float both = shared(0) * shared(1);
  return both > 0 && both > most * (area(one) + area(other) - both);
}

void suppress(const Task& task) {
  const View& boxes = task.inputs[0];
  const float* limits = task.inputs[2].row(0);
  auto* keys = reinterpret_cast<uint64_t*>(task.scratch);
  for_pixels(task, [&](int row, int column, float* to) {
    const size_t count = sort_keys(task.inputs[1].at(row, column), boxes.columns, limits + 1, keys);
    const auto box_of = [&](uint64_t key) {
      return boxes.at(row, static_cast<int>(static_cast<uint32_t>(key)));
    };
    int kept = 0;  // their keys move to the front
    for (size_t i = 0; i < count && kept < task.output.channels; ++i) {
      if (std::any_of(keys, keys + kept, [&](uint64_t key) {
            return overlaps(box_of(key), box_of(keys[i]), limits[0]);
          })) {
        continue;
      }
      keys[kept] = keys[i];
      to[kept++] = static_cast<float>(static_cast<uint32_t>(keys[i]) + 1);
    }
    std::fill(to + kept, to + task.output.channels, 0.0F);
  });
}

void largest(const Task& task) {
  const View& input = task.inputs[0];
  const int count = input.pixels() / task.output.rows;
  for_pixels(task, [&](int row, int, float* to) {
    std::fill_n(to, input.channels, -std::numeric_limits<float>::infinity());
    const float* from = input.row(row);
    for (int pixel = 0; pixel < count; ++pixel, from += input.stride) {
      for (int i = 0; i < input.channels; ++i) to[i] = std::max(to[i], from[i]);
    }
  });
}

void reverse(const Task& task) {
  const View& input = task.inputs[0];
  for_pixels(task, [&](int row, int column, float* to) {
    std::copy_n(input.at(input.rows - 1 - row, column), input.channels, to);
  });
}

}  // namespace

void choose(const Task& task) {
  const fb::CpuOperation& spec = task.spec();
  switch (spec.kernel_type()) {
    case fb::CpuKernel::CpuPickRows:
      return pick_rows(task, *spec.kernel_as_CpuPickRows());
    case fb::CpuKernel::CpuPickChannels:
      return pick_channels(task);
    case fb::CpuKernel::CpuScatter:
      return scatter(task, spec.kernel_as_CpuScatter()->merge());
    case fb::CpuKernel::CpuRank:
      return rank(task);
    case fb::CpuKernel::CpuSuppress:
      return suppress(task);
    case fb::CpuKernel::CpuLargest:
      return largest(task);
    default:
      return reverse(task);
  }
}

}  // namespace ocrc::runtime::cpu
