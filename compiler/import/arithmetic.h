// Elementwise arithmetic on values of any kind, with broadcasting. Constants are folded.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

Value apply(Builder& builder, Function function, const Value& value);
Value combine(Builder& builder, Function function, const Value& left, const Value& right);

// Lets a formula be written as a chain of steps.
struct Formula {
  Builder* builder;
  Value value;

  explicit Formula(const Site& site, size_t input = 0)
      : builder(&site.builder()), value(site.value(input)) {}
  Formula(Builder* owner, Value start) : builder(owner), value(std::move(start)) {}

  [[nodiscard]] Formula then(Function function) const {
    return {builder, apply(*builder, function, value)};
  }
  [[nodiscard]] Formula then(Function function, const Value& other) const {
    return {builder, combine(*builder, function, value, other)};
  }
  // A whole number leaves integers as integers.
  [[nodiscard]] Formula then(Function function, float other) const;

  [[nodiscard]] Formula within(float least, float most) const {
    return then(Function::kMax, least).then(Function::kMin, most);
  }
  // Toward zero, for a kernel's result that may fall short of a whole number by this share of it.
  [[nodiscard]] Formula truncated(float shortfall = 0x1p-21F) const {
    return then(Function::kMul, 1 + shortfall).then(Function::kTrunc);
  }
  [[nodiscard]] Formula sign() const;
  // These two are of truths.
  [[nodiscard]] Formula negation() const;
  [[nodiscard]] Formula chooses(const Value& if_true, const Value& if_false) const;
  // The rest are of integers. A quotient is rounded toward zero, and what `modulo` leaves is not
  // negative.
  [[nodiscard]] Formula quotient(const Formula& divisor) const;
  [[nodiscard]] Formula modulo(float period) const;
  // As a type of up to 16 bits overflows.
  [[nodiscard]] Formula wrapped(Type type) const;
};

}  // namespace ocrc::compiler
