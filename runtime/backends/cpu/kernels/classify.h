// From a pixel's logits, seen a chunk at a time: the best class, and the softmax that scores it.
#pragma once

#include "runtime/backends/cpu/kernels/functions.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

class RunningBest {
 public:
  void reset() {
    best_ = substitute_ = -kInfinity;
    sum_ = 0;
    best_class_ = substitute_class_ = 0;
  }

  HWY_INLINE void take(const float* logits, uint32_t first_class, size_t count,
                       const uint32_t* allowed) {
    // Thousands of classes this far below the best still add under 1e-4 to the sum.
    constexpr float kNegligible = 20;
    Floats tops = all(-kInfinity);
    for (size_t at = 0; at < count; at += kLanes)
      tops = hn::Max(tops, load_or(-kInfinity, logits, at, count));
    last_ = logits[count - 1];
    if (allowed == nullptr && hn::AllTrue(kFloats, hn::Lt(tops, all(best_ - kNegligible)))) return;
    const float top = largest_of(tops);
    if (top > best_) {
      sum_ *= std::exp(best_ - top);
      best_ = top;
      best_class_ =
          first_class + static_cast<uint32_t>(std::find(logits, logits + count - 1, top) - logits);
    }
    if (top >= best_ - kNegligible) {
      Floats sums = all(0);
      for (size_t at = 0; at < count; at += kLanes) {
        sums =
            hn::Add(sums, rough_exp(hn::Sub(load_or(-kInfinity, logits, at, count), all(best_))));
      }
      sum_ += sum_of(sums);
    }
    for (uint32_t i = 0; allowed != nullptr && top > substitute_ && i < count; ++i) {
      const uint32_t own = first_class + i;
      if (own == 0 || (allowed[own / 32] >> own % 32 & 1) == 0 || logits[i] <= substitute_)
        continue;
      substitute_ = logits[i];
      substitute_class_ = own;
    }
  }

  // To the four ports that plan.fbs gives "rec".
  void write(const Task& task, size_t step) const {
    reinterpret_cast<uint32_t*>(task.ports[0])[step] = best_class_;
    float* scores = reinterpret_cast<float*>(task.ports[1]) + 2 * step;
    scores[0] = 1 / sum_;
    scores[1] = std::exp(last_ - best_) / sum_;
    reinterpret_cast<uint32_t*>(task.ports[2])[step] = substitute_class_;
    reinterpret_cast<float*>(task.ports[3])[step] =
        substitute_class_ != 0 ? substitute_ - best_ - std::log(sum_) : 0;
  }

 private:
  // Of x <= 0, within 1e-5 of its size, and exact at 0.
  static HWY_INLINE Floats rough_exp(Floats x) {
    static constexpr float kPowerOfTwo[] = {1, 0.6931242F, 0.2402410F, 0.0559064F, 0.0095828F};
    const Floats power = hn::Mul(hn::Max(x, all(-80)), all(1.44269504F));
    const Integers whole = hn::NearestInt(power);
    const Floats fraction = polynomial(hn::Sub(power, hn::ConvertTo(kFloats, whole)), kPowerOfTwo);
    return hn::BitCast(kFloats,
                       hn::Add(hn::BitCast(kIntegers, fraction), hn::ShiftLeft<23>(whole)));
  }

  float best_;
  float sum_;  // of exp(logit - best_)
  float last_;
  float substitute_;
  uint32_t best_class_;
  uint32_t substitute_class_;
};

inline void classify(const Task& task) {
  const View& logits = task.inputs[0];
  for (int pixel = 0; pixel < task.pixels(); ++pixel) {
    RunningBest best;
    best.reset();
    best.take(logits.row(task.first) + pixel * logits.stride, 0, logits.channels, task.allowed);
    best.write(task, static_cast<size_t>(task.first) * logits.columns + pixel);
  }
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
