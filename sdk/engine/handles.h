// The runtime's C++ interface, and what the tools need beyond it.
#pragma once

#include <ocrc.hpp>
#include <vector>

#include "sdk/support/messages.h"

namespace ocrc::sdk {

using RuntimeError = ocrc::Error;
using detail::make;

// The GPU was reset or is stuck, so that engines must be made again.
inline bool ends_engines(const std::exception& error) {
  const auto* failure = dynamic_cast<const RuntimeError*>(&error);
  return failure != nullptr &&
         (failure->status() == OCRC_TIMEOUT || failure->status() == OCRC_DEVICE_LOST);
}

inline std::vector<ocrc_variant_info> variants_of(const Engine& engine) {
  std::vector<ocrc_variant_info> variants(engine.info().variant_count,
                                          {.struct_size = sizeof(ocrc_variant_info)});
  for (uint32_t i = 0; i < variants.size(); ++i) {
    check(ocrc_engine_get_variant(engine.get(), i, &variants[i]));
  }
  return variants;
}

}  // namespace ocrc::sdk
