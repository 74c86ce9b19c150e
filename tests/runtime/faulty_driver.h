// Stands between the runtime and Vulkan, above the validation layer, and fails chosen calls.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string>

namespace ocrc::test {

struct Fault {
  std::string function;  // empty: any that returns a result
  int first = 0;         // how many such calls succeed before
  int count = 1;
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  uint64_t least_bytes = 0;  // for vkAllocateMemory: smaller requests do not count
};

// Device lists and engines that are made during its life go through it.
class FaultyDriver {
 public:
  FaultyDriver();
  ~FaultyDriver();
  FaultyDriver(const FaultyDriver&) = delete;
  FaultyDriver& operator=(const FaultyDriver&) = delete;

  static void inject(const Fault& fault);
  // Ends the fault. Returns the function that it last struck; empty if none.
  static std::string heal();

  // Of those that reached Vulkan and succeeded.
  static int calls(const std::string& function);
  // Calls that made an object or allocated memory, less those that destroyed or freed one.
  static int live_objects();
  // Makes engines until one has freed what timed-out ones left. Their work ends in its own time.
  static bool frees_all_soon();
};

}  // namespace ocrc::test
