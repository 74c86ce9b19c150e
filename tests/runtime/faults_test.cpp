// Failing allocators and drivers.
#include <atomic>
#include <string_view>

#include "runtime/gpu/vulkan.h"
#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

// Stands between the runtime and one device function: counts its calls, and can fail one.
template <typename Function, int Id>
struct Interceptor;

template <int Id, typename... Arguments>
struct Interceptor<VkResult(VKAPI_PTR*)(Arguments...), Id> {
  static inline VkResult(VKAPI_PTR* real)(Arguments...) = nullptr;
  static inline std::atomic<int> calls = 0;
  static inline int failing_call = -1;
  static inline VkResult failure = VK_SUCCESS;

  static VkResult VKAPI_CALL call(Arguments... arguments) {
    return calls++ == failing_call ? failure : real(arguments...);
  }
  static PFN_vkVoidFunction wrap(PFN_vkVoidFunction function) {
    real = reinterpret_cast<decltype(real)>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }
  static void fail_after(int successes, VkResult result) {
    failing_call = calls + successes;
    failure = result;
  }
  static bool has_failed() { return calls > failing_call; }
  static void stop_failing() { failing_call = -1; }
};

using Allocate = Interceptor<PFN_vkAllocateMemory, 0>;
using Submit = Interceptor<PFN_vkQueueSubmit, 1>;
using Wait = Interceptor<PFN_vkWaitForFences, 2>;

// Engines made during its life go through the interceptors.
class InterceptedDriver {
 public:
  InterceptedDriver() {
    ocrc_devices* devices = nullptr;  // listing them opens the loader
    REQUIRE(succeeded(ocrc_devices_list(&devices)));
    ocrc_devices_destroy(devices);
    real_instance_lookup = vkGetInstanceProcAddr;
    vkGetInstanceProcAddr = instance_lookup;
  }
  ~InterceptedDriver() { vkGetInstanceProcAddr = real_instance_lookup; }

 private:
  static PFN_vkVoidFunction VKAPI_CALL instance_lookup(VkInstance instance, const char* name) {
    const PFN_vkVoidFunction function = real_instance_lookup(instance, name);
    if (std::string_view(name) != "vkGetDeviceProcAddr") return function;
    real_device_lookup = reinterpret_cast<PFN_vkGetDeviceProcAddr>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(device_lookup);
  }

  static PFN_vkVoidFunction VKAPI_CALL device_lookup(VkDevice device, const char* text) {
    const PFN_vkVoidFunction function = real_device_lookup(device, text);
    const std::string_view name = text;
    if (name == "vkAllocateMemory") return Allocate::wrap(function);
    if (name == "vkQueueSubmit") return Submit::wrap(function);
    if (name == "vkWaitForFences") return Wait::wrap(function);
    return function;
  }

  static inline PFN_vkGetInstanceProcAddr real_instance_lookup = nullptr;
  static inline PFN_vkGetDeviceProcAddr real_device_lookup = nullptr;
};

const Texts kTexts = {"abc def"};

// Upside down, so that all three programs run.
ToyPage demanding_page() { return ToyPage(640, 100).write(9, 9, kTexts[0], true); }

// The loader skips a missing layer in silence, and these tests would pass unwatched.
TEST_CASE_METHOD(InterceptedDriver, "the validation layer is installed") {
  uint32_t count = 0;
  vkEnumerateInstanceLayerProperties(&count, nullptr);
  std::vector<VkLayerProperties> layers(count);
  vkEnumerateInstanceLayerProperties(&count, layers.data());
  std::string names;
  for (const VkLayerProperties& layer : layers) names += layer.layerName;
  CHECK_THAT(names, ContainsSubstring("VK_LAYER_KHRONOS_validation"));
}

TEST_CASE("any host allocation may fail, without a leak or a broken engine") {
  ocrc_devices* devices = nullptr;
  REQUIRE(succeeded(ocrc_devices_list(&devices)));
  const ToyPage page = demanding_page();
  int failures = 0;
  for (bool failed = true; failed; ++failures) {
    CountingAllocator allocator{.failing_call = failures};
    {
      const TestEngine engine(ocr_plan(), {.devices = devices, .allocator = allocator.functions()});
      const bool opened = engine.status() == OCRC_OK;
      const ocrc_status status = opened ? engine.read(page.image()).status : engine.status();
      failed = allocator.calls > failures;
      if (status != OCRC_OK) check_failure(status, OCRC_OUT_OF_MEMORY, "host memory");
      allocator.failing_call = -1;
      if (opened) CHECK(engine.read(page.image()).texts() == kTexts);
    }
    CHECK(allocator.live == 0);
  }
  CHECK(failures > 30);
  ocrc_devices_destroy(devices);
}

TEST_CASE_METHOD(InterceptedDriver, "any GPU allocation may fail, and the engine goes on") {
  const uint32_t flags = GENERATE(0U, OCRC_FORCE_STAGING);
  const ToyPage page = demanding_page();
  int failures = 0;
  for (bool failed = true; failed; ++failures) {
    const TestEngine engine(ocr_plan(), {.flags = flags});
    Allocate::fail_after(failures, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    const ocrc_status status = engine.read(page.image()).status;
    failed = Allocate::has_failed();
    Allocate::stop_failing();
    if (status != OCRC_OK) check_failure(status, OCRC_OUT_OF_MEMORY, "GPU memory");
    CHECK(engine.read(page.image()).texts() == kTexts);
  }
  CHECK(failures > 6);
}

TEST_CASE_METHOD(InterceptedDriver, "after a time-out or device loss nothing more is submitted") {
  const bool lost = GENERATE(false, true);
  {
    const TestEngine engine(network_plan(), {.wait = OCRC_WAIT_SLEEP, .timeout_ms = 60000});
    if (lost) {
      Submit::fail_after(0, VK_ERROR_DEVICE_LOST);
    } else {
      Wait::fail_after(0, VK_TIMEOUT);
    }
    const ocrc_status death = lost ? OCRC_DEVICE_LOST : OCRC_TIMEOUT;
    check_failure(engine.run({1, 1, 4, 2}).status, death, "make a new one");
    const int submits = Submit::calls;
    check_failure(engine.run({1, 1, 40, 20}).status, death, "make a new one");
    CHECK(Submit::calls == submits);
  }
  CHECK(TestEngine(network_plan()).run({1, 1, 4, 2}).values() == expected_values(8));
}

}  // namespace
}  // namespace ocrc::test
