#include "compiler/same_math.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace ocrc::compiler::same {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// exp(x) - 1 by its series, for |x| under a half.
double exp_less_one(double x) {
  static constexpr auto kInverseFactorials = [] {
    std::array<double, 13> values{1};
    for (size_t n = 1; n < values.size(); ++n) values[n] = values[n - 1] / static_cast<double>(n);
    return values;
  }();
  double sum = 0;
  for (size_t n = kInverseFactorials.size() - 1; n > 0; --n) {
    sum = (sum + kInverseFactorials[n]) * x;
  }
  return sum;
}

struct ErfKnot {
  double value;
  double slope;
};

// A series of positive terms, too slow for every value of a GELU.
ErfKnot erf_by_series(double x) {
  double sum = 0;
  double term = x;
  for (int n = 1; n < 100; ++n) {
    sum += term;
    term *= 2 * x * x / (2 * n + 1);
  }
  const double slope = 2 * std::numbers::inv_sqrtpi * exp(-x * x);
  return {slope * sum, slope};
}

// The series of sin for `power` 1, and of cos for 0.
double wave(double x, int power) {
  x = std::remainder(x, 2 * pi);
  double sum = 0;
  double term = power == 1 ? x : 1;
  for (int n = power; n < 32; n += 2) {
    sum += term;
    term *= -x * x / ((n + 1) * (n + 2));
  }
  return sum;
}

}  // namespace

double exp(double x) {
  if (!(std::abs(x) < 1000)) return x < 0 ? 0 : x * kInfinity;
  const double doublings = std::floor(x / ln2 + 0.5);
  return std::ldexp(1 + exp_less_one(x - doublings * ln2), static_cast<int>(doublings));
}

double log(double x) {
  if (x <= 0) return x == 0 ? -kInfinity : kNan;
  if (!std::isfinite(x)) return x;
  int doublings = 0;
  std::frexp(x / std::numbers::sqrt2, &doublings);
  const double near_one = std::ldexp(x, -doublings);
  const double s = (near_one - 1) / (near_one + 1);
  double sum = 0;
  for (int n = 21; n > 0; n -= 2) sum = sum * s * s + 1.0 / n;
  return doublings * ln2 + 2 * s * sum;
}

double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (exponent == 2) return base * base;
  if (base < 0 && std::isfinite(base) && exponent != std::floor(exponent)) return kNan;
  const double size = base == -1 ? 1 : exp(exponent * log(std::abs(base)));
  return std::abs(std::fmod(exponent, 2)) == 1 ? std::copysign(size, base) : size;
}

double tanh(double x) {
  if (std::abs(x) > 20) return std::copysign(1, x);
  const double grown = std::abs(x) < 0.2 ? exp_less_one(2 * x) : exp(2 * x) - 1;
  return grown / (grown + 2);
}

double erf(double x) {
  constexpr int kKnotsPerUnit = 32;
  constexpr int kFlatFrom = 4;
  static const auto knots = [] {
    std::array<ErfKnot, kKnotsPerUnit * kFlatFrom + 1> all{};
    for (size_t i = 0; i < all.size(); ++i) {
      all[i] = erf_by_series(static_cast<double>(i) / kKnotsPerUnit);
    }
    return all;
  }();
  if (!(std::abs(x) < kFlatFrom)) return std::isnan(x) ? x : std::copysign(1, x);
  // Four terms of Taylor's series about the nearest knot.
  const int nearest = (static_cast<int>(std::abs(x) * 2 * kKnotsPerUnit) + 1) / 2;
  const double at = static_cast<double>(nearest) / kKnotsPerUnit;
  const double h = std::abs(x) - at;
  const double bend = 1 - h * (at - h * (2 * at * at - 1 - h * at * (at * at - 1.5)) / 3);
  return std::copysign(knots[nearest].value + knots[nearest].slope * h * bend, x);
}

double sin(double x) { return wave(x, 1); }

double cos(double x) { return wave(x, 0); }

}  // namespace ocrc::compiler::same
