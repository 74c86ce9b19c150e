// The types that a model gives its values. A tensor holds any of them as floats.
#pragma once

#include <array>
#include <cstdint>

namespace ocrc::compiler {

// Up to kUint64, they are those of Scalar in plan.fbs, and a port may have them.
enum class Type : uint8_t {
  kFloat,  // of any width
  kBool,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kInt4,
  kUint4,
  kInt2,
  kUint2,
  kOther,
};

// Floats count exactly up to here.
constexpr float kMostExact = 0x1p24F;

// What an integer type can hold.
struct Levels {
  float least;
  float most;
};

constexpr Levels levels_of(Type type) {
  constexpr Levels kSigned{-kMostExact, kMostExact};
  constexpr Levels kUnsigned{0, kMostExact};
  constexpr std::array<Levels, 15> kLevels{{kSigned,
                                            {0, 1},
                                            {-128, 127},
                                            {0, 255},
                                            {-32768, 32767},
                                            {0, 65535},
                                            kSigned,
                                            kUnsigned,
                                            kSigned,
                                            kUnsigned,
                                            {-8, 7},
                                            {0, 15},
                                            {-2, 1},
                                            {0, 3},
                                            kSigned}};
  return kLevels.at(static_cast<size_t>(type));
}

// A float can hold all of its values.
constexpr bool is_narrow(Type type) { return levels_of(type).most < kMostExact; }

}  // namespace ocrc::compiler
