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
};

}  // namespace ocrc::compiler
