// Failing allocators and drivers. The validation layer watches, and any message fails the run.
#include <functional>
#include <set>

#include "ocrc.hpp"
#include "runtime/backends/vulkan/vulkan.h"
#include "tests/layer/simulated_device.h"
#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/faulty_driver.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

// A plan, and what to do with it. `use` checks every answer that it gets.
struct Scenario {
  PlanFile plan;
  std::function<ocrc_status(const TestEngine&)> use;
};

// Upside down, so that all three programs run; and through each way in and out.
Scenario reading() {
  return {ocr_plan(), [](const TestEngine& engine) {
            const ToyPage page = ToyPage(640, 100).write(9, 9, "abc def", true);
            const ocrc_image image = page.image();
            const ocrc_read_options options = {
                .struct_size = sizeof(options), .flags = OCRC_READ_WORDS, .deny = "g"};
            ocrc_job* job = nullptr;
            OCRC_TRY(ocrc_submit(engine.get(), &image, &options, &job));
            const Outcome read = collect(job);
            OCRC_TRY(read.status);
            CHECK(read.texts() == Texts{"abc def"});
            const char* json = nullptr;
            OCRC_TRY(ocrc_result_json(read.result.get(), nullptr, &json, nullptr));
            CHECK_THAT(json, ContainsSubstring("abc def"));

            const Outcome crop = engine.recognize({ToyPage::crop("bead").image()});
            OCRC_TRY(crop.status);
            CHECK(crop.texts() == Texts{"bead"});
            return OCRC_OK;
          }};
}

// With weights, a self-test, an overflow that loads a second variant, and a profile.
Scenario network() {
  return {network_plan({{.overflow_limit = 200}, {.full_precision = true}}),
          [](const TestEngine& engine) {
            for (const uint32_t rows : {40U, 4U}) {
              const Outcome run = engine.run({1, 1, rows, 4});
              OCRC_TRY(run.status);
              CHECK(run.values() == expected_values(size_t{rows} * 4));
            }
            return engine.profile("network").status;
          }};
}

ocrc_status open_and_use(const TestEngine& engine, const Scenario& scenario) {
  return engine.status() == OCRC_OK ? scenario.use(engine) : engine.status();
}

// The loader skips a missing layer in silence, and these tests would pass unwatched.
TEST_CASE_METHOD(FaultyDriver, "the validation layer is installed") {
  uint32_t count = 0;
  vkEnumerateInstanceLayerProperties(&count, nullptr);
  std::vector<VkLayerProperties> layers(count);
  vkEnumerateInstanceLayerProperties(&count, layers.data());
  std::string names;
  for (const VkLayerProperties& layer : layers) names += layer.layerName;
  CHECK_THAT(names, ContainsSubstring("VK_LAYER_KHRONOS_validation"));
}

// Returns how many allocations there were to fail.
int fail_each_host_allocation(const Scenario& scenario, bool keeps_failing) {
  const FaultyDriver driver;
  const Devices devices = Devices::list();
  for (int at = 0;; ++at) {
    CAPTURE(at);
    const TemporaryFolder folder;
    const std::string cache = folder / "cache";
    CountingAllocator allocator{.failing_call = at, .keeps_failing = keeps_failing};
    bool struck = false;
    {
      const TestEngine engine(scenario.plan, {.devices = devices.get(),
                                              .cache_folder = cache.c_str(),
                                              .allocator = allocator.functions()});
      const ocrc_status status = open_and_use(engine, scenario);
      struck = allocator.calls > at;
      if (status != OCRC_OK) check_failure(status, OCRC_OUT_OF_MEMORY, "host memory");
      allocator.failing_call = -1;
      if (engine.status() == OCRC_OK) CHECK(succeeded(scenario.use(engine)));
    }
    CHECK(allocator.live == 0);
    CHECK(FaultyDriver::live_objects() == 1);  // the list's instance
    if (!struck) return at;
  }
}

TEST_CASE("any host allocation of a page may fail, without a leak or a broken engine") {
  CHECK(fail_each_host_allocation(reading(), true) > 50);
}

TEST_CASE("any host allocation may fail just once, and so may a network's", "[full]") {
  CHECK(fail_each_host_allocation(reading(), false) > 50);
  CHECK(fail_each_host_allocation(network(), false) > 20);
  CHECK(fail_each_host_allocation(network(), true) > 20);
}

// Returns the functions that were failed.
std::set<std::string> fail_each_vulkan_call(const Scenario& scenario, Fault fault) {
  const SimulatedDevice memory({{"MEMORY", "discrete-non-coherent"}});  // it takes the most calls
  const FaultyDriver driver;
  const Devices devices = Devices::list();
  const ocrc_wait_mode wait =
      fault.function == "vkGetFenceStatus" ? OCRC_WAIT_SPIN : OCRC_WAIT_SLEEP;
  std::set<std::string> functions;
  for (;; ++fault.first) {
    const TemporaryFolder folder;
    const std::string cache = folder / "cache";
    const ocrc_engine_options options = {
        .devices = devices.get(), .cache_folder = cache.c_str(), .wait = wait};
    FaultyDriver::inject(fault);
    std::optional<TestEngine> engine(std::in_place, scenario.plan, options);
    const ocrc_status status = open_and_use(*engine, scenario);
    const std::string message = ocrc_error_message();
    const std::string function = FaultyDriver::heal();
    CAPTURE(fault.first, function, status, message);
    if (function.empty()) {
      CHECK(status == OCRC_OK);
      return functions;
    }
    functions.insert(function);

    const bool fatal = status == OCRC_TIMEOUT || status == OCRC_DEVICE_LOST;
    // A kernel that fails to compile rules out its variant, for that engine.
    const bool refused =
        function == "vkCreateShaderModule" || function == "vkCreateComputePipelines";
    if (fatal) CHECK_THAT(message, ContainsSubstring("make a new one"));
    if (status != OCRC_OK && !fatal && !refused) {
      CHECK(status == OCRC_OUT_OF_MEMORY);
      CHECK_THAT(message, ContainsSubstring("out of GPU memory"));
    }
    if (engine->status() == OCRC_OK && fatal) {
      const int submits = FaultyDriver::calls("vkQueueSubmit");
      CHECK(scenario.use(*engine) == status);
      CHECK(FaultyDriver::calls("vkQueueSubmit") == submits);
    }
    if (engine->status() != OCRC_OK || fatal || refused) engine.emplace(scenario.plan, options);
    CHECK(succeeded(open_and_use(*engine, scenario)));
    engine.reset();
    REQUIRE(FaultyDriver::live_objects() == 1);
  }
}

TEST_CASE("any Vulkan call of a page may fail, without a leak or a wrong answer") {
  const std::set<std::string> functions = fail_each_vulkan_call(reading(), {});
  for (const char* function : {"vkCreateDevice", "vkGetPipelineCacheData", "vkAllocateMemory",
                               "vkInvalidateMappedMemoryRanges", "vkResetFences"}) {
    CHECK(functions.contains(function));
  }
}

TEST_CASE("GPU memory may run out for good at any point") {
  CHECK(fail_each_vulkan_call(reading(), {.function = "vkAllocateMemory", .count = 1000}).size() ==
        1);
}

TEST_CASE("any Vulkan call of a network may fail", "[full]") {
  CHECK(fail_each_vulkan_call(network(), {}).contains("vkGetQueryPoolResults"));
}

TEST_CASE("after any time-out or device loss nothing more is submitted, and a new engine works") {
  const Fault fault =
      GENERATE(Fault{.function = "vkWaitForFences", .result = VK_TIMEOUT},
               Fault{.function = "vkWaitForFences", .result = VK_ERROR_DEVICE_LOST},
               Fault{.function = "vkGetFenceStatus", .result = VK_ERROR_DEVICE_LOST},
               Fault{.function = "vkQueueSubmit", .result = VK_ERROR_DEVICE_LOST});
  CHECK(fail_each_vulkan_call(network(), fault).size() == 1);
}

TEST_CASE_METHOD(FaultyDriver, "any call that lists the devices may fail") {
  for (int at = 0;; ++at) {
    inject({.first = at, .result = VK_ERROR_OUT_OF_HOST_MEMORY});
    ocrc_devices* devices = nullptr;
    const ocrc_status status = ocrc_devices_list(&devices);
    ocrc_devices_destroy(devices);
    CHECK(live_objects() == 0);
    if (heal().empty()) {
      CHECK(at >= 5);
      break;
    }
    check_failure(status, OCRC_OUT_OF_MEMORY, "host memory");
  }
}

TEST_CASE_METHOD(FaultyDriver, "what a GPU that never finishes still uses is not freed") {
  std::optional<TestEngine> engine(std::in_place, network_plan(),
                                   ocrc_engine_options{.wait = OCRC_WAIT_SLEEP});
  REQUIRE(succeeded(engine->run({1, 1, 4, 2}).status));
  inject({.function = "vkWaitForFences", .count = 1000, .result = VK_TIMEOUT});
  check_failure(engine->run({1, 1, 4, 2}).status, OCRC_TIMEOUT, "make a new one");
  const int live = live_objects();
  engine.reset();
  CHECK(live_objects() >= live);
  heal();
  CHECK(frees_all_soon());
  CHECK(TestEngine(network_plan()).run({1, 1, 4, 2}).values() == expected_values(8));
}

TEST_CASE_METHOD(FaultyDriver, "a page that GPU memory cannot hold is redone in smaller passes") {
  ToyPage page(1500, 1500);
  Texts texts;
  for (uint32_t top = 20; top < 1450; top += 48) {
    texts.emplace_back(top % 96 == 20 ? "abcdefgabcdefgabcdefg" : "gfedcbagfedcbagfedcba");
    page.write(20, top, texts.back());
  }
  const TestEngine engine(ocr_plan());
  Fault fault = {.function = "vkAllocateMemory", .count = 1000, .least_bytes = 6 << 20};
  inject(fault);
  const Outcome redone = engine.read(page.image());
  CHECK(redone.texts() == texts);
  CHECK_THAT(engine.log(), ContainsSubstring("smaller passes"));
  CHECK(redone.statistics().short_of_memory != 0);
  const char* json = nullptr;
  REQUIRE(succeeded(ocrc_result_json(redone.result.get(), nullptr, &json, nullptr)));
  CHECK_THAT(json, ContainsSubstring(R"("short_of_memory":true)"));

  const TestEngine starved(ocr_plan());
  fault.least_bytes = 1 << 20;
  inject(fault);
  check_failure(starved.read(page.image()).status, OCRC_OUT_OF_MEMORY, "GPU memory");
  heal();
  const Outcome healed = starved.read(page.image());
  CHECK(healed.texts() == texts);
  CHECK(healed.statistics().short_of_memory == 0);
}

TEST_CASE_METHOD(FaultyDriver, "a network's batch is redone in smaller passes too") {
  const TestEngine engine(network_plan());
  inject({.function = "vkAllocateMemory", .count = 1000, .least_bytes = 1 << 20});
  const Outcome run = engine.run({16, 1, 64, 64});
  REQUIRE(succeeded(run.status));
  CHECK(run.statistics().submits > 1);
  CHECK((run.values() == expected_values(size_t{16} * 64 * 64)));
}

}  // namespace
}  // namespace ocrc::test
