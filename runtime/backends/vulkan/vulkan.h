// The Vulkan declarations, and Vulkan's results as ours.
#pragma once

#include <volk.h>

#include "runtime/base/status.h"

namespace ocrc::runtime {

// `action` completes "could not ...".
[[nodiscard]] Status check(VkResult result, const char* action);

// A zeroed Vulkan struct of the given type.
template <typename T>
T vulkan_struct(VkStructureType type) {
  T value{};
  value.sType = type;
  return value;
}

// Puts `link` into the chain of structs that `head` starts.
template <typename Head, typename Link>
void chain(Head& head, Link& link) {
  link.pNext = const_cast<void*>(static_cast<const void*>(head.pNext));
  head.pNext = &link;
}

}  // namespace ocrc::runtime
