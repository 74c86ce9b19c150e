// One plan on many devices, which the test layer simulates.
#include "tests/layer/simulated_device.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

const std::vector<NetworkVariant> kFromRichToPlain = {
    {.target = "vendor", .vendor_id = 0x13B5, .vulkan_minor = 1},
    {.target = "half sums", .matrix = {{16, 16, 16}}, .half_accumulator = true},
    {.target = "matrix", .matrix = {{16, 16, 16}}},
    {.target = "fp16", .vulkan_minor = 1, .float16 = true},
    {.target = "portable", .vulkan_minor = 1},
    {.target = "vulkan1.0"}};

TEST_CASE("each device gets the first variant that it is able to run") {
  const auto [settings, variant] = GENERATE(table<SimulatedDevice::Settings, std::string>({
      {{{"VENDOR_ID", "0x13B5"}}, "vendor"},
      {{{"MATRIX_SHAPES", "8x8x16,16x16x16+half"}}, "half sums"},
      {{{"MATRIX_SHAPES", "8x8x16+half,16x16x16"}}, "matrix"},
      {{{"MATRIX_SHAPES", "8x16x16+half"}}, "fp16"},
      {{{"MATRIX_SHAPES", "16x16x16"}, {"NO_FLOAT16", "1"}}, "portable"},
      {{{"VULKAN_1_0", "1"}, {"VENDOR_ID", "0x13B5"}}, "vulkan1.0"},
  }));
  const SimulatedDevice device(settings);
  const TestEngine engine(network_plan(kFromRichToPlain));
  CHECK(engine.info().variant == variant);
  CHECK(engine.run({1, 1, 4, 2}).values() == expected_values(8));
}

TEST_CASE("a Vulkan 1.0 device reads pages, profiles and caches") {
  const SimulatedDevice device({{"VULKAN_1_0", "1"}, {"DEVICE_NAME", "Old Mali"}});
  const TemporaryFolder folder;
  const std::string cache = folder / "cache";
  for (const uint32_t flags : {0U, OCRC_FORCE_STAGING}) {
    const TestEngine engine(ocr_plan(), {.cache_folder = cache.c_str(), .flags = flags});
    CHECK(engine.info().device->vulkan_minor == 0);
    CHECK(engine.info().device->name == std::string("Old Mali"));
    CHECK(engine.read(ToyPage(640, 100).write(9, 9, "abc def", true).image()).texts() ==
          Texts{"abc def"});
    CHECK(succeeded(engine.profile("rec").status));
  }
}

}  // namespace
}  // namespace ocrc::test
