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

void check_variant(const TestEngine& engine, uint32_t index, ocrc_variant_state state,
                   const std::string& words) {
  const ocrc_variant_info info = engine.variant(index);
  CHECK(info.state == state);
  CHECK_THAT(info.reason, ContainsSubstring(words));
}

TEST_CASE("a faulty driver leads to a later variant, and the engine says why") {
  const SimulatedDevice device(
      {{"MATRIX_SHAPES", "16x16x16"}, {"REFUSED_PIPELINES", "0"}, {"WRONG_KERNELS", "1"}});
  const TestEngine engine(network_plan(kFromRichToPlain));
  CHECK(engine.run({1, 1, 4, 2}).values() == expected_values(8));
  CHECK(engine.info().variant_count == 6);
  check_variant(engine, 0, OCRC_VARIANT_UNFIT, "lacks a GPU of vendor 0x13b5");
  check_variant(engine, 1, OCRC_VARIANT_UNFIT, "16x16x16 cooperative matrices with both");
  check_variant(engine, 2, OCRC_VARIANT_REFUSED, "did not compile kernel \"scale\"");
  check_variant(engine, 3, OCRC_VARIANT_WRONG, "failed its self-test");
  check_variant(engine, 4, OCRC_VARIANT_CHOSEN, "passes its self-test");
  check_variant(engine, 5, OCRC_VARIANT_UNTRIED, "another variant");
  CHECK(engine.variant(3).name == std::string("fp16"));
  CHECK_THAT(engine.log(), ContainsSubstring(engine.variant(2).reason));
  ocrc_variant_info info{.struct_size = sizeof(info)};
  check_failure(ocrc_engine_get_variant(engine.get(), 6, &info), OCRC_INVALID_ARGUMENT, "has 6");
}

TEST_CASE("CLS is compiled when a page needs it, and if it is refused that page is redone") {
  const SimulatedDevice device(SimulatedDevice::Settings{{"REFUSED_PIPELINES", "2"}});
  const TestEngine engine(ocr_plan({.variants = 2}));
  CHECK(engine.read(ToyPage(640, 100).write(9, 9, "abc def").image()).texts() == Texts{"abc def"});
  CHECK(engine.variant(1).state == OCRC_VARIANT_UNTRIED);
  CHECK(engine.read(ToyPage(640, 100).write(9, 9, "abc def", true).image()).texts() ==
        Texts{"abc def"});
  check_variant(engine, 0, OCRC_VARIANT_CHOSEN, "did not compile kernel \"cls\"");
  check_variant(engine, 1, OCRC_VARIANT_RETRY, "FP32");
}

TEST_CASE("with twenty variants and none left, the error keeps every reason") {
  const SimulatedDevice device({{"VULKAN_1_0", "1"}, {"WRONG_KERNELS", "0"}});
  std::vector<NetworkVariant> variants;
  for (uint32_t i = 1; i <= 20; ++i) {
    variants.push_back({.target = "a-target-with-a-long-name-" + std::to_string(i),
                        .shared_bytes = 1000000 + i,
                        .vendor_id = 0x13B5,
                        .vulkan_minor = 3,
                        .float16 = true,
                        .matrix = {{16, 16, 16}},
                        .half_accumulator = true});
  }
  const bool last_fits = GENERATE(false, true);
  if (last_fits) variants.push_back({.target = "last"});
  const TestEngine engine(network_plan(variants));
  check_failure(engine.status(), OCRC_UNSUPPORTED, "--target vulkan1.0");
  const std::string message = ocrc_error_message();
  for (uint32_t i = 0; i < 20; ++i) {
    CHECK_THAT(message, ContainsSubstring(variants[i].target + ": the device lacks Vulkan 1.3") &&
                            ContainsSubstring(std::to_string(variants[i].shared_bytes)));
  }
  if (last_fits) CHECK_THAT(message, ContainsSubstring("last: \"network\" failed its self-test"));

  variants.resize(200, variants[0]);
  CHECK(TestEngine(network_plan(variants)).status() == OCRC_UNSUPPORTED);
  CHECK(std::string(ocrc_error_message()).ends_with("..."));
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
