// A recurrent layer, one sequence and one direction at a time. Its time is that of reading the
// weights once a step, so they stay as the plan stores them, which is mostly FP16.
#pragma once

#include "runtime/backends/cpu/kernels/functions.h"
#include "runtime/backends/cpu/shapes.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

template <typename Part>
HWY_INLINE Floats load_weights(const float* from, Part part) {
  return part.load(from);
}

template <typename Part>
HWY_INLINE Floats load_weights(const uint16_t* from, Part part) {
  return hn::PromoteTo(kFloats,
                       hn::BitCast(hn::Rebind<hwy::float16_t, decltype(kFloats)>(),
                                   part.load(hn::Rebind<uint16_t, decltype(kFloats)>(), from)));
}

// Adds `vector` times a square matrix to `sums`. Going through the rows from the other end, every
// second time, meets first those that the cache still holds.
template <typename Weight>
HWY_NOINLINE void add_product(const float* vector, const Weight* matrix, size_t units,
                              bool from_end, float* sums) {
  for (size_t done = 0; done < units; done += kGroupChannels) {
    const size_t first = from_end ? units - kGroupChannels - done : done;
    const Weight* rows = matrix + first * units;
    Floats factors[kGroupChannels];
    OCRC_UNROLLED
    for (int i = 0; i < kGroupChannels; ++i) factors[i] = all(vector[first + i]);
    for_vectors(units, [&](size_t at, auto part) HWY_ATTR {
      Floats halves[2] = {part.load(sums + at), all(0)};
      OCRC_UNROLLED
      for (int i = 0; i < kGroupChannels; ++i) {
        halves[i % 2] =
            hn::MulAdd(factors[i], load_weights(rows + i * units + at, part), halves[i % 2]);
      }
      part.store(hn::Add(halves[0], halves[1]), sums + at);
    });
  }
}

class Sequence {
 public:
  Sequence(const Task& task, const fb::CpuRecurrence& spec, size_t direction)
      : spec_(spec),
        matrix_(*task.operation->matrix),
        units_(spec.units()),
        direction_(direction),
        gates_(gate_count(spec.cell())),
        unit_values_(spec.unit_values()->data() + 3 * direction * units_),
        state_(task.scratch),
        sums_(state_ + 2 * units_),
        spare_(sums_ + 4 * units_) {}

  // The hidden units, then the cell's.
  [[nodiscard]] float* state() const { return state_; }

  void advance(const float* inputs, bool odd) {
    odd_ = odd;
    std::copy_n(inputs + direction_ * gates_ * units_, gates_ * units_, sums_);
    if (spec_.cell() == fb::CpuCell::Lstm) return lstm();
    if (spec_.cell() != fb::CpuCell::Plain) return gru();
    multiply(0, state_, sums_);
    activate(0, sums_, 1, state_, spec_.clip());
  }

 private:
  [[nodiscard]] float* gate(size_t index) const { return sums_ + index * units_; }

  void multiply(size_t index, const float* vector, float* sums) const {
    const size_t first = (direction_ * gates_ + index) * units_ * units_;
    const uint8_t* bytes = matrix_.bytes()->data();
    if (matrix_.element() == fb::Element::F16) {
      add_product(vector, reinterpret_cast<const uint16_t*>(bytes) + first, units_, odd_, sums);
    } else {
      add_product(vector, reinterpret_cast<const float*>(bytes) + first, units_, odd_, sums);
    }
  }

  HWY_NOINLINE void activate(uint32_t which, const float* from, size_t gates, float* to,
                             float clip) const {
    const fb::CpuActivation& own = *spec_.activations()->Get(which);
    const size_t count = gates * units_;
    for (size_t at = 0; at < count; at += kLanes) {
      Floats x = bounded(load_or(0, from, at, count), all(-clip), all(clip));
      if (own.curve() == fb::CpuCurve::Sigmoid) x = sigmoid(x);
      if (own.curve() == fb::CpuCurve::Tanh) x = tanh(x);
      x = hn::MulAdd(x, all(own.scale()), all(own.shift()));
      store_within(bounded(x, all(own.least()), all(own.most())), to, at, count);
    }
  }

  // to = one * other + addend, or without one if that is null.
  HWY_NOINLINE void combine(const float* one, const float* other, const float* addend,
                            float* to) const {
    for_vectors(units_, [&](size_t at, auto part) HWY_ATTR {
      const Floats start = addend != nullptr ? part.load(addend + at) : all(0);
      part.store(hn::MulAdd(part.load(one + at), part.load(other + at), start), to + at);
    });
  }

  void lstm() {
    enum : uint8_t { kInput, kOutput, kForget, kNew };
    float* cell = state_ + units_;
    for (size_t i = 0; i < gates_; ++i) {
      const size_t index = odd_ ? gates_ - 1 - i : i;
      multiply(index, state_, gate(index));
    }
    const auto open = [&](size_t index) HWY_ATTR {
      combine(unit_values_ + index * units_, cell, gate(index), gate(index));
      activate(0, gate(index), 1, gate(index), spec_.clip());
    };
    open(kInput);
    open(kForget);
    activate(1, gate(kNew), 1, gate(kNew), spec_.clip());
    combine(gate(kForget), cell, nullptr, cell);
    combine(gate(kInput), gate(kNew), cell, cell);
    open(kOutput);
    activate(2, cell, 1, spare_, kInfinity);
    combine(gate(kOutput), spare_, nullptr, state_);
  }

  void gru() {
    enum : uint8_t { kUpdate, kReset, kNew };
    multiply(kUpdate, state_, gate(kUpdate));
    multiply(kReset, state_, gate(kReset));
    activate(0, sums_, 2, sums_, spec_.clip());
    if (spec_.cell() == fb::CpuCell::GruResetAfter) {
      std::copy_n(unit_values_, units_, spare_);
      multiply(kNew, state_, spare_);
      combine(gate(kReset), spare_, gate(kNew), gate(kNew));
    } else {
      combine(gate(kReset), state_, nullptr, spare_);
      multiply(kNew, spare_, gate(kNew));
    }
    activate(1, gate(kNew), 1, gate(kNew), spec_.clip());
    for_vectors(units_, [&](size_t at, auto part) HWY_ATTR {
      const Floats fresh = part.load(gate(kNew) + at);
      const Floats change = hn::Sub(part.load(state_ + at), fresh);
      part.store(hn::MulAdd(part.load(gate(kUpdate) + at), change, fresh), state_ + at);
    });
  }

  const fb::CpuRecurrence& spec_;
  const fb::Matrix& matrix_;
  size_t units_;
  size_t direction_;
  size_t gates_;
  const float* unit_values_;
  float* state_;
  float* sums_;
  float* spare_;
  bool odd_ = false;
};

// The task's "rows" count [column][direction].
inline void recurrence(const Task& task, const fb::CpuRecurrence& spec) {
  const View& inputs = task.inputs[0];
  const size_t units = spec.units();
  const auto directions = static_cast<int>(spec.directions());
  for (int index = task.first; index < task.end; ++index) {
    const int column = index / directions;
    const size_t direction = index % directions;
    const float* start = task.inputs[1].at(0, column);
    const float given = start[2 * units * directions];
    const int length = given > 0 ? static_cast<int>(std::min<double>(given, inputs.rows)) : 0;
    Sequence sequence(task, spec, direction);
    std::copy_n(start + 2 * units * direction, 2 * units, sequence.state());
    for (int i = 0; i < length; ++i) {
      const int row = spec.backward() || direction == 1 ? length - 1 - i : i;
      sequence.advance(inputs.at(row, column), i % 2 == 1);
      if (!spec.last_state())
        std::copy_n(sequence.state(), units, task.output.at(row, column) + direction * units);
    }
    if (spec.last_state()) {
      std::copy_n(sequence.state(), 2 * units, task.output.at(0, column) + 2 * direction * units);
      continue;
    }
    for (int row = length; row < inputs.rows; ++row)
      std::fill_n(task.output.at(row, column) + direction * units, units, 0.0F);
  }
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
