// The runtime's C interface, with owning handles and exceptions.
#pragma once

#include <ocrc.h>

#include <memory>
#include <vector>

#include "tools/support/messages.h"

namespace ocrc::tools {

class RuntimeError : public Error {
 public:
  explicit RuntimeError(ocrc_status status) : Error(ocrc_error_message()), status_(status) {}
  ocrc_status status() const { return status_; }

 private:
  ocrc_status status_;
};

// The GPU was reset or is stuck, so that engines must be made again.
inline bool ends_engines(const Error& error) {
  const auto* failure = dynamic_cast<const RuntimeError*>(&error);
  return failure != nullptr &&
         (failure->status() == OCRC_TIMEOUT || failure->status() == OCRC_DEVICE_LOST);
}

inline void check(ocrc_status status) {
  if (status != OCRC_OK) throw RuntimeError(status);
}

struct Destroy {
  void operator()(ocrc_devices* devices) const { ocrc_devices_destroy(devices); }
  void operator()(ocrc_engine* engine) const { ocrc_engine_destroy(engine); }
  void operator()(ocrc_result* result) const { ocrc_result_destroy(result); }
};

using Devices = std::unique_ptr<ocrc_devices, Destroy>;
using Engine = std::unique_ptr<ocrc_engine, Destroy>;
using Result = std::unique_ptr<ocrc_result, Destroy>;

// Calls a function whose last parameter receives a new handle.
template <typename Handle, typename Function, typename... Args>
Handle make(Function function, Args... args) {
  typename Handle::pointer handle = nullptr;
  check(function(args..., &handle));
  return Handle(handle);
}

inline ocrc_engine_info engine_info(const ocrc_engine* engine) {
  ocrc_engine_info info{.struct_size = sizeof(info)};
  check(ocrc_engine_get_info(engine, &info));
  return info;
}

inline std::vector<ocrc_variant_info> variants_of(const ocrc_engine* engine) {
  std::vector<ocrc_variant_info> variants(engine_info(engine).variant_count,
                                          {.struct_size = sizeof(ocrc_variant_info)});
  for (uint32_t i = 0; i < variants.size(); ++i) {
    check(ocrc_engine_get_variant(engine, i, &variants[i]));
  }
  return variants;
}

inline std::vector<ocrc_port_info> input_ports(const ocrc_engine* engine) {
  std::vector<ocrc_port_info> ports(engine_info(engine).input_count,
                                    {.struct_size = sizeof(ocrc_port_info)});
  for (uint32_t i = 0; i < ports.size(); ++i) check(ocrc_input_info(engine, i, &ports[i]));
  return ports;
}

}  // namespace ocrc::tools
