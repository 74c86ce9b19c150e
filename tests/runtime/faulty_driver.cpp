#include "tests/runtime/faulty_driver.h"

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <tuple>

#include "runtime/backends/vulkan/vulkan.h"
#include "tests/runtime/harness.h"

namespace ocrc::test {
namespace {

struct State {
  std::mutex mutex;
  std::optional<Fault> fault;
  std::string struck;
  std::map<std::string, int, std::less<>> calls;
};

State& state() {
  static State only;
  return only;
}

VkResult verdict_on(const char* function, uint64_t bytes) {
  const std::lock_guard lock(state().mutex);
  std::optional<Fault>& fault = state().fault;
  if (!fault || (!fault->function.empty() && fault->function != function)) return VK_SUCCESS;
  if (bytes < fault->least_bytes || fault->first-- > 0 || fault->count-- <= 0) return VK_SUCCESS;
  state().struck = function;
  return fault->result;
}

void count(const char* function) {
  const std::lock_guard lock(state().mutex);
  ++state().calls[function];
}

PFN_vkVoidFunction intercept(std::string_view name, PFN_vkVoidFunction real);

// One for each Id, since functions may share a type.
template <typename Function, int Id>
struct Interceptor;

template <int Id, typename Result, typename... Arguments>
struct Interceptor<Result(VKAPI_PTR*)(Arguments...), Id> {
  using Function = Result(VKAPI_PTR*)(Arguments...);
  static inline Function real = nullptr;
  static inline const char* name = nullptr;

  static Result VKAPI_CALL call(Arguments... arguments) {
    if constexpr (std::is_same_v<Result, PFN_vkVoidFunction>) {
      return intercept(std::get<1>(std::tuple(arguments...)), real(arguments...));
    } else if constexpr (std::is_same_v<Result, VkResult>) {
      uint64_t bytes = 0;
      if constexpr (std::is_same_v<Function, PFN_vkAllocateMemory>) {
        bytes = std::get<1>(std::tuple(arguments...))->allocationSize;
      }
      // Only the last poll of a fence counts, or there would be no end of calls to fail.
      if constexpr (std::is_same_v<Function, PFN_vkGetFenceStatus>) {
        if (real(arguments...) == VK_NOT_READY) return VK_NOT_READY;
      }
      const VkResult verdict = verdict_on(name, bytes);
      // A lost device has stopped, so the real one's work has to end first.
      if (verdict == VK_ERROR_DEVICE_LOST && std::is_same_v<Function, PFN_vkWaitForFences>) {
        real(arguments...);
      }
      const VkResult result = verdict == VK_SUCCESS ? real(arguments...) : verdict;
      if (result == VK_SUCCESS) count(name);
      return result;
    } else {
      count(name);
      return real(arguments...);
    }
  }

  static PFN_vkVoidFunction wrap(const char* function_name, PFN_vkVoidFunction function) {
    name = function_name;
    real = reinterpret_cast<Function>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }
};

PFN_vkVoidFunction intercept(std::string_view name, PFN_vkVoidFunction real) {
  if (real == nullptr) return nullptr;
  // The build lists every function that the runtime's sources name, one on each line.
#define OCRC_USES(function) \
  if (name == #function) return Interceptor<PFN_##function, __LINE__>::wrap(#function, real);
#include "vulkan_functions.inc"
#undef OCRC_USES
  return real;
}

// Swaps one of volk's globals for its interceptor, and returns what it was.
template <typename Function>
Function take_over(const char* name, Function& global) {
  return std::exchange(global, reinterpret_cast<Function>(
                                   intercept(name, reinterpret_cast<PFN_vkVoidFunction>(global))));
}

PFN_vkGetInstanceProcAddr real_lookup = nullptr;
PFN_vkCreateInstance real_create_instance = nullptr;

}  // namespace

FaultyDriver::FaultyDriver() {
  ocrc_devices* devices = nullptr;  // listing them opens the loader
  REQUIRE(succeeded(ocrc_devices_list(&devices)));
  ocrc_devices_destroy(devices);
  state().calls.clear();
  real_lookup = take_over("vkGetInstanceProcAddr", vkGetInstanceProcAddr);
  real_create_instance = take_over("vkCreateInstance", vkCreateInstance);
}

FaultyDriver::~FaultyDriver() {
  heal();
  vkGetInstanceProcAddr = real_lookup;
  vkCreateInstance = real_create_instance;
}

void FaultyDriver::inject(const Fault& fault) {
  const std::lock_guard lock(state().mutex);
  state().fault = fault;
}

std::string FaultyDriver::heal() {
  const std::lock_guard lock(state().mutex);
  state().fault.reset();
  return std::exchange(state().struck, {});
}

int FaultyDriver::calls(const std::string& function) {
  const std::lock_guard lock(state().mutex);
  return state().calls[function];
}

int FaultyDriver::live_objects() {
  const std::lock_guard lock(state().mutex);
  int live = 0;
  for (const auto& [function, times] : state().calls) {
    if (function.starts_with("vkCreate") || function == "vkAllocateMemory") live += times;
    if (function.starts_with("vkDestroy") || function == "vkFreeMemory") live -= times;
  }
  return live;
}

bool FaultyDriver::frees_all_soon() {
  constexpr int kTries = 600;
  for (int tries = 0; tries < kTries; ++tries) {
    if (const ocrc_status status = TestEngine(network_plan()).status();
        status == OCRC_OK && live_objects() == 0) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

}  // namespace ocrc::test
