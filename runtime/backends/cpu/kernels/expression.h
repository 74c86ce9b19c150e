// Evaluates an operation's expression, term by term over a few pixels that stay in the first cache.
#pragma once

#include "runtime/backends/cpu/kernels/functions.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

// A term's values for some pixels. With a stride of 0 they are the same for each.
struct Values {
  const float* first;
  size_t stride;
};

struct Destination {
  float* first;
  size_t stride;
  size_t pixels;
  size_t width;  // padded channels
};

template <typename Function>
HWY_INLINE void apply(Values left, Values right, Destination to, const Function& function) {
  if (left.stride == to.width && right.stride == to.width && to.stride == to.width) {
    to.width *= to.pixels;
    to.pixels = 1;
  }
  for (size_t pixel = 0; pixel < to.pixels; ++pixel) {
    const float* a = left.first + pixel * left.stride;
    const float* b = right.first + pixel * right.stride;
    float* results = to.first + pixel * to.stride;
    for_vectors(to.width, [&](size_t at, auto part) HWY_ATTR {
      part.store(function(part.load(a + at), part.load(b + at)), results + at);
    });
  }
}

inline void apply(fb::CpuFunction function, Values a, Values b, Destination to) {
  using Function = fb::CpuFunction;
#define OCRC_UNARY(name, formula) \
  case Function::name:            \
    return apply(a, a, to, [](Floats x, Floats) HWY_ATTR { return formula; })
#define OCRC_BINARY(name, formula) \
  case Function::name:             \
    return apply(a, b, to, [](Floats x, Floats y) HWY_ATTR { return formula; })
  switch (function) {
    OCRC_UNARY(Abs, hn::Abs(x));
    OCRC_UNARY(Erf, erf(x));
    OCRC_UNARY(Exp, exp(x));
    OCRC_UNARY(Gelu, gelu(x));
    OCRC_UNARY(QuickGelu, quick_gelu(x));
    OCRC_UNARY(HardSwish, hard_swish(x));
    OCRC_UNARY(Log, log(x));
    OCRC_UNARY(Sigmoid, sigmoid(x));
    OCRC_UNARY(Silu, hn::Mul(x, sigmoid(x)));
    OCRC_UNARY(Sqrt, hn::Sqrt(x));
    OCRC_UNARY(Tanh, tanh(x));
    OCRC_UNARY(Floor, hn::Floor(x));
    OCRC_UNARY(IsNan, hn::IfThenElseZero(hn::IsNaN(x), all(1)));
    OCRC_UNARY(Round, hn::Round(x));
    OCRC_UNARY(Sin, hn::Sin(kFloats, x));
    OCRC_UNARY(Trunc, hn::Trunc(x));
    OCRC_BINARY(Equal, hn::IfThenElseZero(hn::Eq(x, y), all(1)));
    OCRC_BINARY(Keep, hn::IfThenZeroElse(hn::Eq(y, all(0)), x));
    OCRC_BINARY(Less, hn::IfThenElseZero(hn::Lt(x, y), all(1)));
    OCRC_BINARY(Add, hn::Add(x, y));
    OCRC_BINARY(Sub, hn::Sub(x, y));
    OCRC_BINARY(Mul, hn::Mul(x, y));
    OCRC_BINARY(Div, hn::Div(x, y));
    OCRC_BINARY(Min, hn::Min(y, x));
    OCRC_BINARY(Max, hn::Max(y, x));
    OCRC_BINARY(Pow, pow(x, y));
    default:
      return apply(a, a, to, [](Floats x, Floats) HWY_ATTR { return x; });
  }
#undef OCRC_UNARY
#undef OCRC_BINARY
}

inline bool lies_ready(const View& operand, const View& output) {
  return (operand.channels != 1 || output.channels == 1) &&
         (operand.pixels() == 1 || operand.pixels() == output.pixels());
}

// Where the operand's values lie as they are needed, or else `spare`, filled with them.
inline Values read(const Task& task, const fb::CpuTerm& term, int first_pixel, Destination spare) {
  const View& operand = task.operands[term.left()];
  const bool spreads_channel = operand.channels == 1 && task.output.channels != 1;
  const bool spreads_pixel = operand.pixels() == 1;
  if (lies_ready(operand, task.output)) {
    return spreads_pixel
               ? Values{operand.row(0), 0}
               : Values{operand.row(task.first) + first_pixel * operand.stride, operand.stride};
  }
  int row = task.first + first_pixel / task.output.columns;
  int column = first_pixel % task.output.columns;
  const auto across = static_cast<int>(term.upsample_columns());
  for (size_t pixel = 0; pixel < spare.pixels; ++row, column = 0) {
    const float* from =
        spreads_pixel ? operand.row(0)
                      : operand.at(row / static_cast<int>(term.upsample_rows()), column / across);
    for (int phase = column % across; column < task.output.columns && pixel < spare.pixels;
         ++column) {
      float* to = spare.first + pixel++ * spare.stride;
      for_vectors(spare.width, [&](size_t at, auto part) HWY_ATTR {
        part.store(spreads_channel ? all(*from) : part.load(from + at), to + at);
      });
      if (++phase == across && !spreads_pixel) {
        from += operand.stride;
        phase = 0;
      }
    }
  }
  return {spare.first, spare.stride};
}

inline void evaluate(const Task& task, int first_pixel, Destination result) {
  const auto& terms = *task.spec().terms();
  const size_t room = std::max<size_t>(kTermFloats, round_up<size_t>(result.width, kLanes));
  auto* values = reinterpret_cast<Values*>(task.term_scratch + terms.size() * room);
  const float* constant = task.operation->constants;
  for (uint32_t i = 0; i < terms.size(); ++i) {
    const fb::CpuTerm& term = *terms[i];
    const bool is_last = i + 1 == terms.size();
    const Destination to = is_last ? result
                                   : Destination{task.term_scratch + i * room, result.width,
                                                 result.pixels, result.width};
    if (term.function() == fb::CpuFunction::Own) {
      values[i] = {result.first, result.stride};
    } else if (term.function() == fb::CpuFunction::Constant) {
      values[i] = {constant, 0};
      constant += result.width;
    } else if (term.function() == fb::CpuFunction::Read) {
      values[i] = read(task, term, first_pixel, to);
    } else {
      apply(term.function(), values[term.left()], values[term.right()], to);
      values[i] = {to.first, to.stride};
    }
    if (is_last && values[i].first != to.first) apply(term.function(), values[i], values[i], to);
  }
}

// If not, it is one function of values that lie ready.
inline bool needs_scratch(const Task& task) {
  const auto& terms = *task.spec().terms();
  for (uint32_t i = 0; i + 1 < terms.size(); ++i) {
    const fb::CpuFunction function = terms[i]->function();
    if (function == fb::CpuFunction::Read
            ? !lies_ready(task.operands[terms[i]->left()], task.output)
            : function != fb::CpuFunction::Own && function != fb::CpuFunction::Constant) {
      return true;
    }
  }
  return false;
}

// Applies the expression to `count` of the task's pixels, and zeroes the channels that pad them.
inline void finish(const Task& task, int first_pixel, int count) {
  const View& output = task.output;
  const int width = padded(output.channels);
  float* first = output.row(task.first) + first_pixel * output.stride;
  if (!task.spec().terms()->empty()) {
    const int most = needs_scratch(task) ? std::max(kTermFloats / width, 1) : count;
    for (int done = 0; done < count; done += most) {
      evaluate(task, first_pixel + done,
               {first + done * output.stride, output.stride,
                static_cast<size_t>(std::min(most, count - done)), static_cast<size_t>(width)});
    }
  }
  if (width == output.channels) return;
  const int last_vector = output.channels / 4 * 4;
  const hn::FixedTag<float, 4> four;
  const auto kept = hn::FirstN(four, output.channels - last_vector);
  for (int pixel = 0; pixel < count; ++pixel) {
    float* tail = first + pixel * output.stride + last_vector;
    hn::StoreU(hn::IfThenElseZero(kept, hn::LoadU(four, tail)), four, tail);
    if (last_vector + 4 < width) hn::StoreU(hn::Zero(four), four, tail + 4);
  }
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
