#include "compiler/reference/recurrence.h"

#include <algorithm>
#include <utility>

namespace ocrc::compiler {
namespace {

using Units = std::vector<float>;

float activated(const Activation& activation, float x) {
  using enum Function;
  const Function curve =
      std::array{kRead, kSigmoid, kTanh}.at(static_cast<size_t>(activation.curve));
  return std::clamp(evaluate(curve, x, 0) * activation.scale + activation.shift, activation.least,
                    activation.most);
}

// One direction of one sequence.
struct Sequence {
  const Recurrence& layer;
  size_t direction;
  Units hidden;
  Units cell;

  [[nodiscard]] Units product(size_t gate, const Units& state) const {
    const size_t units = state.size();
    Units sums(units);
    const float* row = &layer.weights[(direction * layer.gates() + gate) * units * units];
    for (const float factor : state) {
      for (float& sum : sums) sum += factor * *row++;
    }
    return sums;
  }

  void advance(std::span<const float> step) {
    using enum Recurrence::Cell;
    const size_t units = hidden.size();
    std::vector<Units> sums;
    for (int gate = 0; gate < layer.gates(); ++gate) sums.push_back(product(gate, hidden));
    const auto own = [&](size_t which, size_t i) {
      return layer.unit_values[(3 * direction + which) * units + i];
    };
    const auto gate = [&](size_t index, size_t activation, size_t i, float addend) {
      const float sum = step[(direction * layer.gates() + index) * units + i] + addend;
      return activated(layer.activations.at(activation), std::clamp(sum, -layer.clip, layer.clip));
    };
    if (layer.cell == kGru) {
      Units reset = hidden;
      for (size_t i = 0; i < units; ++i) reset[i] *= gate(1, 0, i, sums[1][i]);
      sums[2] = product(2, reset);
    }
    for (size_t i = 0; i < units; ++i) {
      if (layer.cell == kPlain) {
        hidden[i] = gate(0, 0, i, sums[0][i]);
      } else if (layer.cell == kLstm) {
        const auto open = [&](size_t index) {
          return gate(index, 0, i, sums[index][i] + own(index, i) * cell[i]);
        };
        cell[i] = open(2) * cell[i] + open(0) * gate(3, 1, i, sums[3][i]);
        hidden[i] = open(1) * activated(layer.activations[2], cell[i]);
      } else {
        const float recalled =
            layer.cell == kGru ? sums[2][i] : gate(1, 0, i, sums[1][i]) * (sums[2][i] + own(0, i));
        const float update = gate(0, 0, i, sums[0][i]);
        hidden[i] = (1 - update) * gate(2, 1, i, recalled) + update * hidden[i];
      }
    }
  }
};

}  // namespace

void recur(const Recurrence& layer, const Array& steps, const Array& start, Array& output) {
  const size_t units = layer.units;
  for (int column = 0; column < steps.columns; ++column) {
    const std::span<const float> first = start.pixel(column);
    const float given = first[2 * units * layer.directions];
    const int length = given > 0 ? static_cast<int>(std::min<double>(given, steps.rows)) : 0;
    for (size_t direction = 0; std::cmp_less(direction, layer.directions); ++direction) {
      const float* state = &first[2 * units * direction];
      Sequence sequence{
          layer, direction, {state, state + units}, {state + units, state + 2 * units}};
      for (int i = 0; i < length; ++i) {
        const int row = layer.backward || direction == 1 ? length - 1 - i : i;
        sequence.advance(steps.at(row, column));
        if (layer.last_state) continue;
        std::ranges::copy(sequence.hidden,
                          &output.pixel(row * steps.columns + column)[direction * units]);
      }
      if (!layer.last_state) continue;
      float* last = &output.pixel(column)[2 * units * direction];
      std::ranges::copy(sequence.cell, std::ranges::copy(sequence.hidden, last).out);
    }
  }
}

}  // namespace ocrc::compiler
