#include "runtime/ocr/order/bend.h"

#include <utility>

namespace ocrc::runtime {
namespace {

constexpr float kLarge = 1e18F;  // its square is still a float
constexpr int kRounds = 4;
constexpr float kDoubtKept = 0.3F;  // from round to round
// No part of a page is taken to be drawn smaller than this against its middle.
constexpr float kLeastScale = 0.3F;
// The usual size of each term at the page's edge, as a share of half its width or, for the terms
// that grow with the level, of half its height.
constexpr float kUsualSizes[Bend::kCurled] = {0.2F, 0.2F, 0.05F, 0.04F, 0.03F, 0.02F, 0.02F, 0.02F};

using Equations = float[Bend::kCurled][Bend::kCurled + 1];

// They are positive definite, so they need no pivots.
void solve(Equations& rows, int count) {
  for (int i = 0; i < count; ++i) {
    for (int other = 0; other < count; ++other) {
      const float factor = other == i ? 0 : rows[other][i] / rows[i][i];
      for (int k = 0; k <= Bend::kCurled; ++k) rows[other][k] -= factor * rows[i][k];
    }
  }
}

}  // namespace

Bend::Terms Bend::terms_at(float x, float level) const {
  const float t = x / half_size_.x;
  const float s = level / half_size_.y;
  return {t, t * s, t * t, t * t * s, t * t * t, t * t * t * s, t * t * t * t, t * s * s};
}

float Bend::level(Point point) const {
  const Terms& w = weights_;
  const float t = std::clamp(point.x / half_size_.x, -2.0F, 2.0F);
  const float y = point.y - t * (w[0] + t * (w[2] + t * (w[4] + t * w[6])));
  const float growth = t * (w[1] + t * (w[3] + t * w[5]));
  const float shrink = 1 / std::max(half_size_.y + growth, kLeastScale * half_size_.y);
  const float s = y * shrink;  // near enough for the last term, which is small
  return (y - w[7] * t * s * s) * shrink * half_size_.y;
}

float Bend::misfit(Span<const Tie> ties) const {
  float sum = 0;
  float product = 1;  // saves most of the logarithms
  for (const Tie& tie : ties) {
    const float off = (level(tie.to) - level(tie.from)) / tie.noise;
    product *= 1 + std::min(off * off, kLarge);
    if (product > kLarge) sum += std::log(std::exchange(product, 1.0F));
  }
  return sum + std::log(product);
}

void Bend::fit(Span<const Tie> ties, int terms, float doubt) {
  for (int round = 0; round < kRounds; ++round, doubt *= kDoubtKept) {
    Equations rows{};
    for (const Tie& tie : ties) {
      const float from = level(tie.from);
      const float off = level(tie.to) - from;
      const float slack = tie.noise + doubt * std::abs(tie.to.x - tie.from.x);
      const float trust = 1 / (tie.noise * tie.noise * (1 + off * off / (slack * slack)));
      const Terms start = terms_at(tie.from.x, from + off / 2);
      const Terms end = terms_at(tie.to.x, from + off / 2);
      float change[kCurled + 1];
      for (int k = 0; k < kCurled; ++k) change[k] = end[k] - start[k];
      change[kCurled] = tie.to.y - tie.from.y;
      for (int i = 0; i < terms; ++i) {
        for (int k = 0; k <= kCurled; ++k) rows[i][k] += trust * change[i] * change[k];
      }
    }
    for (int i = 0; i < terms; ++i) {
      const float usual = kUsualSizes[i] * (i % 2 == 1 && i < 6 ? half_size_.y : half_size_.x);
      rows[i][i] += 1 / (usual * usual);
    }
    solve(rows, terms);
    for (int i = 0; i < kCurled; ++i) {
      const float weight = i < terms ? rows[i][kCurled] / rows[i][i] : 0;
      // Wild boxes can make the equations singular in floats.
      weights_[i] = std::abs(weight) < half_size_.x + half_size_.y ? weight : 0;
    }
  }
}

void Bend::lean(float top, float bottom) {
  weights_[0] += (top + bottom) / 4;
  weights_[1] += (bottom - top) / 4;
}

}  // namespace ocrc::runtime
