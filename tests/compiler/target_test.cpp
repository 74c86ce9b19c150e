#include "compiler/targets/target.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <fstream>

#include "compiler/formatted.h"

namespace ocrc::compiler {
namespace {

using Catch::Matchers::ContainsSubstring;

Target from_text(const std::string& text) {
  const std::filesystem::path path = "target_test_record.json";
  std::ofstream(path) << text;
  return find_target(path.string());
}

Target device(int vendor, bool software, const std::string& shapes) {
  return target_for_device(formatted(
      R"({{"name": "GPU", "vendor_id": {}, "software": {}, "vulkan_minor": 4, "subgroup_size": 32,
           "max_workgroup_invocations": 512, "max_shared_bytes": 32768, "max_storage_buffers": 64,
           "max_storage_range": 4294967295, "float16": true, "matrix_shapes": {}}})",
      vendor, software, shapes));
}

}  // namespace

TEST_CASE("NVIDIA's lane bits give its measured lane order") {
  const Target target = find_target("nvidia");
  for (int lane = 0; lane < 32; ++lane) {
    for (int e = 0; e < 8; ++e) {
      REQUIRE(target.matrix_lane_order.at(lane * 8 + e) ==
              std::pair{2 * (lane % 4) + e % 2 + 8 * (e / 2 % 2), lane / 4 + 8 * (e / 4)});
    }
  }
}

TEST_CASE("a device gets its own limits, and matrices only where a record vouches for them") {
  const Target nvidia = device(0x10DE, false, "[[16, 8, 8], [16, 16, 16]]");
  CHECK(nvidia.matrix == MatrixShape{16, 16, 16});
  CHECK(nvidia.max_shared_bytes == 32768);
  CHECK_FALSE(device(0x10DE, false, "[]").matrix);
  CHECK_FALSE(device(0x1002, false, "[[16, 16, 16]]").matrix);
  CHECK(device(0x1002, false, "[]").float16_storage);
  CHECK_FALSE(device(0x10005, true, "[[8, 8, 8]]").float16_storage);
}

TEST_CASE("a user's record extends a built-in one") {
  const Target target =
      from_text("\xEF\xBB\xBF{\"extends\": \"nvidia\",\r\n \"matrix\": null}\r\n");
  CHECK(target.name == "target_test_record");
  CHECK(target.float16_storage);
  CHECK_FALSE(target.matrix);
}

TEST_CASE("a bad target is refused with its cause") {
  CHECK_THROWS_WITH(find_target("mali"), ContainsSubstring("mali-g720, nvidia, portable"));
  CHECK_THROWS_WITH(find_target("absent.json"), ContainsSubstring("absent.json: cannot open"));
  CHECK_THROWS_WITH(from_text("{"), ContainsSubstring("not a target record"));
  CHECK_THROWS_WITH(from_text("[1]"), ContainsSubstring("not a target record"));
  CHECK_THROWS_WITH(from_text(R"({"float_16": true})"),
                    ContainsSubstring("\"float_16\" is not a key"));
  CHECK_THROWS_WITH(from_text(R"({"max_shared_bytes": 100})"),
                    ContainsSubstring("16384 shared bytes"));
  CHECK_THROWS_WITH(from_text(R"({"extends": "nvidia", "matrix_lane_bits": ["k0"]})"),
                    ContainsSubstring("each bit"));
}

}  // namespace ocrc::compiler
