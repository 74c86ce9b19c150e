// Drivers that are slower, smaller or less steady than lavapipe, as the test layer simulates them.
#include <fstream>
#include <thread>

#include "ocrc.hpp"
#include "tests/layer/simulated_device.h"
#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/faulty_driver.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

using Settings = SimulatedDevice::Settings;

// A cell of the toy network is 8 values, with a workgroup for each in both of its steps.
bool runs_rightly(const TestEngine& engine, uint32_t cells) {
  const Outcome run = engine.run({1, 1, 4 * cells, 2});
  return succeeded(run.status) && run.values() == expected_values(size_t{8} * cells);
}

// At 100 us a workgroup, this is a GPU of 10 GFLOP/s, and 700 cells take it 560 ms in each step.
PlanFile heavy_for_a_phone() { return network_plan({{.flops_per_cell = 8e6F}}); }

TEST_CASE("a step that would outlast a phone's watchdog is cut into slices") {
  Settings settings = {{"MEMORY", "mali"}, {"WATCHDOG", "100,500"}};
  if (GENERATE(false, true)) settings["VULKAN_1_0"] = "VK_KHR_device_group";
  const SimulatedDevice device(settings);
  CHECK(runs_rightly(TestEngine(heavy_for_a_phone()), 700));
}

TEST_CASE("a device that cannot cut a step gets one at a time, and its batches in passes") {
  const SimulatedDevice device({{"MEMORY", "mali"}, {"WATCHDOG", "100,500"}, {"VULKAN_1_0", "1"}});
  const TestEngine engine(heavy_for_a_phone());
  CHECK(runs_rightly(engine, 320));
  CHECK((engine.run({70, 1, 4 * 10, 2}).values() == expected_values(size_t{8} * 700)));
  // Nothing can shorten one item's step.
  check_failure(engine.run({1, 1, 4 * 700, 2}).status, OCRC_DEVICE_LOST, "was reset");
}

TEST_CASE("a profile keeps within the watchdog's limit too") {
  const SimulatedDevice device({{"MEMORY", "mali"}, {"WATCHDOG", "100,500"}});
  const TestEngine engine(heavy_for_a_phone());
  REQUIRE(runs_rightly(engine, 100));
  const Outcome profile = engine.profile("network");
  REQUIRE(succeeded(profile.status));
  for (const uint32_t step : {0U, 1U})
    CHECK(ocrc_result_step(profile.result.get(), step)->gpu_us > 0);
}

TEST_CASE("a slow card's submits are short, alone and in a convoy", "[full]") {
  const SimulatedDevice device({{"MEMORY", "discrete"}, {"WATCHDOG", "100,2000"}});
  const TestEngine engine(network_plan({{.flops_per_cell = 4e7F}}));  // 50 GFLOP/s
  CHECK(runs_rightly(engine, 1300));
  std::vector<ocrc_status> statuses(8);
  {
    std::vector<std::jthread> callers;
    for (ocrc_status& status : statuses)
      callers.emplace_back([&] { status = engine.run({1, 1, 4 * 400, 2}).status; });
  }
  CHECK(statuses == std::vector(8, OCRC_OK));
}

TEST_CASE("a GPU that proves fast gets a whole run in one submit") {
  const SimulatedDevice device(Settings{{"MEMORY", GENERATE("mali", "discrete")}});
  const TestEngine engine(network_plan({{.flops_per_cell = 1e10F}}));
  uint32_t fewest = UINT32_MAX;
  for (int turn = 0; turn < 20; ++turn)
    fewest = std::min(fewest, engine.run({1, 1, 4 * 3, 2}).statistics().submits);
  CHECK(fewest == 1);
}

TEST_CASE("no allocation is larger than the device allows") {
  const SimulatedDevice device(Settings{{"MOST_ALLOCATION", std::to_string(6 << 20)}});
  ToyPage page(900, 900);
  page.write(20, 20, "abc def").write(20, 850, "gfed");
  const TestEngine reader(ocr_plan());
  const Outcome read = reader.read(page.image());
  CHECK(read.texts() == Texts{"abc def", "gfed"});
  CHECK(read.statistics().short_of_memory == 0);
  check_failure(reader.read(ToyPage(3000, 3000).image()).status, OCRC_OUT_OF_MEMORY, "GPU memory");

  const TestEngine network(network_plan());
  CHECK((network.run({4, 1, 4 * 64, 2 * 64}).values() == expected_values(size_t{4} * 64 * 64 * 8)));
  check_failure(network.run({1, 1, 4 * 128, 2 * 128}).status, OCRC_TOO_LARGE, "smaller input");
}

TEST_CASE("a self-test that failed by a passing fault is tried again at the next start") {
  const TemporaryFolder folder;
  const std::string cache = folder / "cache";
  const SimulatedDevice device(Settings{{"GLITCHES", folder / "glitches"}});
  const auto chosen_with = [&](const char* glitches) {
    std::ofstream(folder / "glitches") << glitches;
    const TestEngine engine(network_plan({{.target = "fast"}, {.target = "plain"}}),
                            {.cache_folder = cache.c_str()});
    CHECK(runs_rightly(engine, 1));
    return std::string(engine.info().variant);
  };
  CHECK(chosen_with("1") == "plain");
  CHECK(chosen_with("1") == "plain");
  CHECK(chosen_with("") == "fast");
}

TEST_CASE("engines that a hung GPU holds are few, and are freed once it moves on") {
  const TemporaryFolder folder;
  const SimulatedDevice device({{"MEMORY", "mali"}, {"HANG_WHILE", folder / "hang"}});
  const FaultyDriver driver;
  std::ofstream(folder / "hang").close();
  CountingAllocator allocator;
  for (int turn = 0; turn < 5; ++turn) {
    const TestEngine engine(network_plan(), {.allocator = allocator.functions()});
    check_failure(engine.status(), OCRC_TIMEOUT, turn < 2 ? "did not finish" : "still busy");
  }
  CHECK(FaultyDriver::calls("vkCreateDevice") == 2);
  CHECK(FaultyDriver::calls("vkFreeMemory") == 0);
  CHECK(allocator.live == 0);

  std::filesystem::remove(folder / "hang");
  CHECK(FaultyDriver::frees_all_soon());
  CHECK(runs_rightly(TestEngine(network_plan()), 1));
  CHECK(FaultyDriver::live_objects() == 0);
}

}  // namespace
}  // namespace ocrc::test
