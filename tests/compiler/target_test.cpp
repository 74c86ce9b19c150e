#include "compiler/targets/target.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>

#include "compiler/formatted.h"

namespace ocrc::compiler {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kRecordFile = "target_test_record.JSON";

Target from_text(const std::string& text) {
  std::ofstream(kRecordFile) << text;
  return find_target(kRecordFile);
}

struct Device {
  int vendor = 0;
  std::string name = "GPU";
  std::string shapes = "[]";
  std::string half_shapes = shapes;
  bool software = false;
  bool float16 = true;
  int vulkan_minor = 4;
  int max_subgroup_size = 32;
  int texels = 1 << 27;

  [[nodiscard]] std::string facts() const {
    return formatted(
        R"({{"name": "{}", "vendor_id": {}, "software": {}, "vulkan_minor": {}, "subgroup_size": 16,
             "min_subgroup_size": 8, "max_subgroup_size": {}, "max_workgroup_invocations": 512,
             "max_shared_bytes": 32768, "max_storage_buffers": 64, "max_storage_range": 4294967295,
             "max_texel_elements": {}, "float16": {}, "matrix_shapes": {},
             "half_accumulator_shapes": {}}})",
        name, vendor, software, vulkan_minor, max_subgroup_size, texels, float16, shapes,
        half_shapes);
  }
  [[nodiscard]] Target target() const { return target_for_device(facts()); }
};

constexpr int kAmd = 0x1002;
constexpr int kArm = 0x13B5;
constexpr int kIntel = 0x8086;
constexpr int kNvidia = 0x10DE;
constexpr int kQualcomm = 0x5143;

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
  const std::string square = "[[16, 16, 16]]";
  const Target nvidia = Device{kNvidia, "NVIDIA H200", "[[16, 8, 8], [16, 16, 16]]"}.target();
  CHECK(nvidia.matrix == MatrixShape{16, 16, 16});
  CHECK(nvidia.subgroup_size == 32);
  CHECK(nvidia.max_shared_bytes == 32768);
  CHECK_FALSE(nvidia.matrix_lane_order.empty());
  const Target nvk = Device{kNvidia, "NVIDIA GeForce RTX 3060 (NVK GA106)", square}.target();
  CHECK(nvk.matrix == nvidia.matrix);
  CHECK(nvk.matrix_lane_order.empty());
  CHECK_FALSE(Device{kNvidia, "NVIDIA GeForce GTX 1660 (NVK TU116)", square}.target().matrix);
  CHECK_FALSE(Device{kNvidia}.target().matrix);
  CHECK_FALSE(Device{kNvidia, "NVIDIA GeForce GTX 1660", square}.target().matrix);
  CHECK_FALSE(Device{kAmd, "AMD Radeon RX 6800", square}.target().matrix);
  CHECK(Device{kAmd, "AMD Radeon RX 7800 XT", square}.target().matrix);
  CHECK_FALSE(Device{kAmd, "AMD Radeon RX 7800 XT", square, "[]"}.target().matrix);
  CHECK_FALSE(Device{.vendor = kAmd, .name = "RX 7600", .shapes = square, .max_subgroup_size = 16}
                  .target()
                  .matrix);
  CHECK(
      Device{kIntel, "Intel(R) Arc(tm) A770 Graphics (DG2)", "[[8, 8, 16]]", "[]"}.target().matrix);
}

TEST_CASE("a device gets FP16 and texel reads only as far as they work on it") {
  CHECK(Device{0x1234}.target().float16_arithmetic);
  CHECK_FALSE(Device{.vendor = 0x10005, .software = true}.target().float16_storage);
  for (const Device& device :
       {Device{.vendor = kArm, .float16 = false}, Device{kQualcomm, "Adreno (TM) 640"}}) {
    CHECK(device.target().float16_storage);
    CHECK_FALSE(device.target().float16_arithmetic);
  }
  CHECK(Device{.vendor = kArm, .float16 = false, .vulkan_minor = 0}.target().vulkan_minor == 0);
  CHECK(Device{kQualcomm}.target().texel_reads);
  CHECK_FALSE(Device{.vendor = kQualcomm, .texels = 65536}.target().texel_reads);
}

TEST_CASE("a device's file names the family that it belongs to") {
  for (const auto& [vendor, name, family] :
       {std::tuple{kArm, "Mali-G720-Immortalis", "mali-g720"},
        {kArm, "Mali-G710", "mali-g710"},
        {kArm, "Mali-G610 MC4", "mali-g610"},
        {kArm, "Mali-G57 MC2", "mali-g57"},
        {kArm, "Mali-G72", "mali-g52"},
        {kArm, "Mali-Z9", "mali-g720"},
        {kQualcomm, "Adreno (TM) 619", "adreno-6xx"},
        {kQualcomm, "Turnip Adreno (TM) 750", "adreno-7xx"},
        {kQualcomm, "Adreno (TM) 830", "adreno-8xx"},
        {kAmd, "AMD Radeon RX 5700 XT", "amd-rdna2"},
        {kAmd, "AMD Radeon 780M Graphics", "amd-rdna3"},
        {kAmd, "AMD Radeon RX 9060 XT", "amd-rdna4"},
        {kIntel, "Intel(R) Arc(tm) Graphics (MTL)", "intel-xe"},
        {kIntel, "Intel(R) Arc(TM) B580 Graphics", "intel-xe2"},
        {0x1234, "Unknown", "portable"}}) {
    CAPTURE(name);
    const Device device{vendor, name};
    const Target from_file =
        from_text(formatted(R"({{"format": 1, "device": {}}})", device.facts()));
    CHECK_THAT(target_record_text(kRecordFile),
               ContainsSubstring(formatted("preferences of {}\"", family)));
    Target host = device.target();
    host.name = from_file.name;
    CHECK(from_file == host);
  }
}

TEST_CASE("every built-in record reads back from its own text") {
  for (const std::string& name : builtin_target_names()) {
    CAPTURE(name);
    CHECK(from_text(target_record_text(name)) == find_target(name));
  }
}

TEST_CASE("the fallback needs no newer Vulkan than the targets do") {
  CHECK(variant_targets({find_target("amd-rdna3")}, true, true)[1].vulkan_minor == 1);
  CHECK(variant_targets({find_target("vulkan1.0")}, true, true)[1].vulkan_minor == 0);
}

TEST_CASE("a plan ends in a CPU variant, and one for the CPU needs no other") {
  const auto names = [](std::vector<Target> targets, bool fallback) {
    std::string text;
    for (const Target& target : variant_targets(std::move(targets), fallback, true))
      text += target.name + " ";
    return text;
  };
  CHECK(names({find_target("nvidia")}, true) == "nvidia nvk portable cpu ");
  CHECK(names({find_target("nvk"), find_target("nvidia")}, true) == "nvk nvidia portable cpu ");
  CHECK(names({Device{kNvidia, "NVIDIA H200", "[[16, 16, 16]]"}.target()}, true) ==
        "host portable cpu ");
  CHECK(names({find_target("nvidia")}, false) == "nvidia ");
  CHECK(names({find_target("cpu")}, true) == "cpu ");
}

TEST_CASE("a misspelt name gets a suggestion") {
  for (const auto& [typed, meant] : {std::pair{"mali-g72O", R"("mali-g720"?)"},
                                     {"Mali_G610", R"(mean "mali-g610"?)"},
                                     {"adreno-740", R"(mean "adreno-7xx"?)"},
                                     {"rdna3", R"(mean "amd-rdna3"?)"},
                                     {"nvida", R"(mean "nvidia"?)"},
                                     {"intel", R"("intel-arc" or "intel-xe" or "intel-xe2"?)"}}) {
    CHECK_THROWS_WITH(find_target(typed), ContainsSubstring(meant));
  }
  CHECK_THROWS_WITH(find_target("toaster"), !ContainsSubstring("Did you mean"));
}

TEST_CASE("a user's record extends a built-in one") {
  const Target target =
      from_text("\xEF\xBB\xBF{\"extends\": \"nvidia\",\r\n \"matrix\": null}\r\n");
  CHECK(target.name == "target_test_record");
  CHECK(target.float16_storage);
  CHECK_FALSE(target.matrix);
}

TEST_CASE("a bad target is refused with its cause") {
  CHECK_THROWS_WITH(from_text(R"({"format": 2})"), ContainsSubstring("Update ocrc"));
  CHECK_THROWS_WITH(from_text(R"({"cores": "8"})"), ContainsSubstring(R"("cores" cannot be "8")"));
  for (const char* number : {"-1", "4294967304", "1e30"}) {
    CHECK_THROWS_WITH(from_text(formatted(R"({{"cores": {}}})", number)),
                      ContainsSubstring("cannot be"));
  }
  CHECK_THROWS_WITH(from_text(R"({"format": 1e30})"), ContainsSubstring("Update ocrc"));
  CHECK_THROWS_WITH(from_text(R"({"max_register_pixels": 2147483647})"),
                    ContainsSubstring("at most"));
  CHECK_THROWS_WITH(from_text(R"({"source": )" + std::string(200'000, '[')),
                    ContainsSubstring("too deeply"));
  CHECK_THROWS_WITH(from_text(R"({"device": {}})"), ContainsSubstring("vendor_id"));
  CHECK_THROWS_WITH(find_target("absent.json"), ContainsSubstring("absent.json: cannot open"));
  CHECK_THROWS_WITH(from_text("{"), ContainsSubstring("not a target record"));
  CHECK_THROWS_WITH(from_text("[1]"), ContainsSubstring("not a target record"));
  CHECK_THROWS_WITH(from_text(R"({"texel_read": true})"),
                    ContainsSubstring("Did you mean \"texel_reads\""));
  CHECK_THROWS_WITH(from_text(R"({"max_shared_bytes": 100})"),
                    ContainsSubstring("16384 shared bytes"));
  CHECK_THROWS_WITH(from_text(R"({"extends": "nvidia", "matrix_lane_bits": ["k0"]})"),
                    ContainsSubstring("each bit"));
}

}  // namespace ocrc::compiler
