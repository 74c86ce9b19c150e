#include "runtime/plan/scalars.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocrc::runtime {
namespace {

// From here on, a float may stand for more than one integer.
constexpr float kFirstInexact = 0x1p24F;

struct Bounds {
  float least;
  float most;
};

Bounds bounds_of(const fb::Port& port) {
  constexpr float kMost = kFirstInexact - 1;
  constexpr Bounds kByType[] = {{0, 0},          {0, 1},     {-128, 127},     {0, 255},
                                {-32768, 32767}, {0, 65535}, {-kMost, kMost}, {0, kMost},
                                {-kMost, kMost}, {0, kMost}};
  const Bounds bounds = kByType[static_cast<size_t>(port.scalar())];
  if (port.table_size() == 0) return bounds;
  const auto size = static_cast<float>(port.table_size());
  return {std::max(bounds.least, -size), std::min(bounds.most, size - 1)};
}

// Returns the index of the first that is not a whole number within the bounds, or else `count`.
size_t first_misfit(const float* values, size_t count, Bounds bounds) {
  return std::find_if_not(values, values + count,
                          [&](float value) {
                            return value >= bounds.least && value <= bounds.most &&
                                   value == static_cast<float>(static_cast<int32_t>(value));
                          }) -
         values;
}

template <typename Visit>
void with_type(ocrc_scalar type, const Visit& visit) {
  switch (type) {
    case OCRC_INT8:
      return visit(int8_t{});
    case OCRC_INT16:
      return visit(int16_t{});
    case OCRC_UINT16:
      return visit(uint16_t{});
    case OCRC_INT32:
      return visit(int32_t{});
    case OCRC_UINT32:
      return visit(uint32_t{});
    case OCRC_INT64:
      return visit(int64_t{});
    case OCRC_UINT64:
      return visit(uint64_t{});
    default:
      return visit(uint8_t{});
  }
}

}  // namespace

size_t scalar_bytes(ocrc_scalar type) {
  constexpr uint8_t kBytes[] = {4, 1, 1, 1, 2, 2, 4, 4, 8, 8};
  return kBytes[type];
}

Status check_values(const fb::Port& port, const ocrc_tensor& tensor) {
  const bool all_fit = static_cast<ocrc_scalar>(port.scalar()) == tensor.type &&
                       scalar_bytes(tensor.type) <= 2 && port.table_size() == 0;
  if (port.scalar() == fb::Scalar::Float32 || (all_fit && tensor.type != OCRC_BOOL)) return OCRC_OK;
  const Bounds bounds = bounds_of(port);
  constexpr size_t kChunk = 256;
  float values[kChunk];
  for (size_t first = 0; first < tensor.count; first += kChunk) {
    const size_t count = std::min(kChunk, tensor.count - first);
    write_floats(tensor, first, count, values);
    if (const size_t at = first_misfit(values, count, bounds); at != count) {
      return fail(OCRC_INVALID_ARGUMENT,
                  "input \"%s\" holds %.9g at position %zu, but takes whole numbers from %.0f to "
                  "%.0f. Correct that value.",
                  port.name()->c_str(), static_cast<double>(values[at]), first + at,
                  static_cast<double>(bounds.least), static_cast<double>(bounds.most));
    }
  }
  return OCRC_OK;
}

void write_floats(const ocrc_tensor& tensor, size_t first, size_t count, float* to) {
  if (tensor.type == OCRC_FLOAT32) {
    std::memcpy(to, tensor.data + first, count * sizeof(float));
    return;
  }
  with_type(tensor.type, [&](auto zero) {
    const auto* from = static_cast<const decltype(zero)*>(tensor.integers) + first;
    std::transform(from, from + count, to, [](auto value) { return static_cast<float>(value); });
  });
}

Status write_integers(const fb::Port& port, const ocrc_tensor& tensor, void* to) {
  if (const size_t at = first_misfit(tensor.data, tensor.count, bounds_of(port));
      at != tensor.count) {
    return fail(OCRC_TOO_LARGE,
                "output \"%s\" would hold %.9g, but a plan's integers are exact only below 2^24 in "
                "size. Check the inputs.",
                port.name()->c_str(), static_cast<double>(tensor.data[at]));
  }
  with_type(tensor.type, [&](auto zero) {
    using Integer = decltype(zero);
    std::transform(tensor.data, tensor.data + tensor.count, static_cast<Integer*>(to),
                   [](float value) { return static_cast<Integer>(value); });
  });
  return OCRC_OK;
}

}  // namespace ocrc::runtime
