// A class and its logit in one word, so that a running best costs one register and one max().
// The logit is in fixed point, above the class; of equal logits the first class ranks highest.
// Zero stands for no class. Needs: CLASSES, which is under 2^20.

#define CLASS_BITS (CLASSES < 1 << 13 ? 13 : CLASSES < 1 << 16 ? 16 : 20)

const uint kClassMask = (1 << CLASS_BITS) - 1;
const float kLogitLimit = 256;
const float kLogitUnits = float(1 << (23 - CLASS_BITS));  // 9 bits are whole, the sign included

uint rank_of(float logit, uint index) {
  const float raised = clamp(logit + kLogitLimit, 0, 2 * kLogitLimit - 1);
  return uint(raised * kLogitUnits + 0.5) << CLASS_BITS | kClassMask - index;
}

float logit_of_rank(uint rank) { return float(rank >> CLASS_BITS) / kLogitUnits - kLogitLimit; }
uint class_of_rank(uint rank) { return kClassMask - (rank & kClassMask); }
