// A dense array in row-major order: a plain network's input.
#pragma once

#include <ocrc.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sdk/support/messages.h"

namespace ocrc::sdk {

struct Array {
  std::vector<uint32_t> shape;
  std::vector<float> values;  // integers too: a plan takes none that a float cannot hold
  bool is_integer = false;
};

// The tensors point into the arrays.
inline std::vector<ocrc_tensor> as_tensors(const std::vector<Array>& arrays) {
  std::vector<ocrc_tensor> tensors;
  for (const Array& array : arrays) {
    if (array.shape.size() > OCRC_MAX_RANK) {
      fail("an input has {} dimensions; at most {} are supported.", array.shape.size(),
           OCRC_MAX_RANK);
    }
    tensors.push_back({.struct_size = sizeof(ocrc_tensor),
                       .rank = static_cast<uint32_t>(array.shape.size()),
                       .data = array.values.data(),
                       .count = array.values.size()});
    std::ranges::copy(array.shape, tensors.back().shape);
  }
  return tensors;
}

}  // namespace ocrc::sdk
