// Opening plans: verification, the choice of a variant, and the cache.
#include <csignal>
#include <fstream>

#ifdef __linux__
#include <sys/resource.h>
#endif

#include "runtime/api/plan_check.h"
#include "runtime/base/file.h"
#include "tests/runtime/harness.h"

namespace ocrc::test {
namespace {

ocrc_status verify(const PlanFile& file) {
  runtime::VerifiedPlan plan;
  return runtime::verify_plan({file.data(), file.size()}, "the plan", plan);
}

void write_file(const std::string& path, const PlanFile& bytes) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

PlanFile read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST_CASE("a plan that is cut short or changed anywhere is refused") {
  const PlanFile plan = network_plan();
  REQUIRE(succeeded(verify(plan)));
  size_t accepted = 0;
  for (size_t at = 0; at < plan.size(); ++at) {
    PlanFile changed = plan;
    changed[at] ^= 0x10;
    accepted += verify(changed) != OCRC_BAD_PLAN ? 1 : 0;
    changed = plan;
    changed.resize(at);
    accepted += verify(changed) != OCRC_BAD_PLAN ? 1 : 0;
  }
  CHECK(accepted == 0);
}

TEST_CASE("damage under a right checksum meets the structural checks") {
  PlanFile body = ocr_plan();
  body.resize(body.size() - 8);
  std::string reasons;
  for (size_t at = 0; at < body.size(); ++at) {
    PlanFile changed = body;
    changed[at] ^= 0x81;
    if (verify(seal(changed)) != OCRC_OK) reasons += ocrc_error_message();
  }
  for (const char* reason : {"structure", "not SPIR-V", "absent kernel", "absent port",
                             "space is unknown", "lacks a program", "arguments"}) {
    CHECK(reasons.find(reason) != std::string::npos);
  }
}

TEST_CASE("a refused plan is told apart by its message") {
  check_failure(verify(PlanFile(64, 'x')), OCRC_BAD_PLAN, "not an ocrc plan");
  check_failure(verify(network_plan({{}}, 3)), OCRC_BAD_PLAN, "Update the runtime");
  check_failure(verify(network_plan({{.weights_index = 1}})), OCRC_BAD_PLAN, "absent weights");
  check_failure(verify(network_plan({})), OCRC_BAD_PLAN, "no variant");
  check_failure(verify(network_plan({{.max_cells = 2}})), OCRC_BAD_PLAN, "self-test's batch");
}

TEST_CASE("plans open from files") {
  const TemporaryFolder folder;
  const std::string path = folder / "测试 é.ocrplan";
  ocrc_engine* engine = nullptr;
  check_failure(ocrc_engine_from_file(path.c_str(), nullptr, &engine), OCRC_FILE_ERROR, path);
  check_failure(ocrc_engine_from_file((folder / "").c_str(), nullptr, &engine), OCRC_FILE_ERROR,
                "not a regular file");
  write_file(path, {});
  check_failure(ocrc_engine_from_file(path.c_str(), nullptr, &engine), OCRC_BAD_PLAN, path);
  CHECK(engine == nullptr);
  write_file(path, network_plan());
  CHECK(succeeded(ocrc_engine_from_file(path.c_str(), nullptr, &engine)));
  ocrc_engine_destroy(engine);
}

TEST_CASE("the first variant that fits and passes its self-test is chosen") {
  const TestEngine engine(network_plan({{.target = "huge", .shared_bytes = 1 << 30},
                                        {.target = "wrong", .bias = 2},
                                        {.target = "right"},
                                        {.target = "spare"}}));
  CHECK(engine.info().variant == std::string("right"));
  CHECK(engine.info().variant_index == 2);
  CHECK_THAT(engine.log(), ContainsSubstring("bytes of shared memory") &&
                               ContainsSubstring("failed its self-test"));
  CHECK(engine.run({1, 1, 4, 2}).values() == expected_values(8));
}

TEST_CASE("with no variant left, the error gives each one's reason") {
  const TestEngine misfit(network_plan({{.target = "other", .vendor_id = 0xABCD}}));
  check_failure(misfit.status(), OCRC_UNSUPPORTED,
                "other: the device lacks a GPU of vendor 0xabcd");
  const TestEngine wrong(network_plan({{.target = "wrong", .bias = 2}}));
  check_failure(wrong.status(), OCRC_UNSUPPORTED, "wrong: \"network\" failed its self-test");
}

TEST_CASE("verdicts are cached, and a damaged cache heals") {
  const TemporaryFolder folder;
  const std::string cache = folder / "not/there/yet";
  const PlanFile plan = network_plan({{.bias = 2}, {}});
  const auto used_cache = [&] {
    const TestEngine engine(plan, {.cache_folder = cache.c_str()});
    CHECK(engine.run({1, 1, 4, 2}).values() == expected_values(8));
    return engine.log().find("on this driver before") != std::string::npos;
  };
  CHECK_FALSE(used_cache());
  CHECK(used_cache());
  const std::filesystem::path file = std::filesystem::directory_iterator(cache)->path();
  std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
  CHECK_FALSE(used_cache());
  CHECK(used_cache());
  CHECK(std::distance(std::filesystem::directory_iterator(cache), {}) == 1);
}

TEST_CASE("a cache that is changed, empty or another plan's is replaced, never believed") {
  const TemporaryFolder folder;
  const PlanFile plan = network_plan({{.bias = 2}, {}});
  const auto fill = [&](const PlanFile& with, const std::string& cache) {
    const TestEngine engine(with, {.cache_folder = cache.c_str()});
    CHECK(engine.run({1, 1, 4, 2}).values() == expected_values(8));
    CHECK_THAT(engine.log(), !ContainsSubstring("on this driver before"));
    return std::filesystem::directory_iterator(cache)->path().string();
  };
  const std::string file = fill(plan, folder / "cache");
  const PlanFile good = read_file(file);
  // This one says that the first variant is right.
  std::vector<PlanFile> damaged = {read_file(fill(network_plan({{}, {}}), folder / "other")), {}};
  for (size_t at = 0; at < good.size(); at += good.size() / 12 + 1) {
    damaged.push_back(good);
    damaged.back()[at] ^= 3;
  }
  for (const PlanFile& bytes : damaged) {
    write_file(file, bytes);
    fill(plan, folder / "cache");
    CHECK(read_file(file) != bytes);
  }
}

TEST_CASE("a cache folder that cannot be written costs only a warning") {
  const TemporaryFolder folder;
  const std::string not_a_folder = folder / "file";
  write_file(not_a_folder, {});
  const TestEngine engine(network_plan(), {.cache_folder = not_a_folder.c_str()});
  CHECK(succeeded(engine.status()));
  CHECK_THAT(engine.log(), ContainsSubstring("cannot write"));
}

#ifdef __linux__
TEST_CASE("a cache file that does not fit on the disk leaves the old one, and nothing else") {
  const TemporaryFolder folder;
  const std::string path = folder / "file";
  write_file(path, {1, 2, 3});
  const PlanFile large(GENERATE(200, 200000));  // one fails at closing, the other at writing
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight = {100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const ocrc_status status = runtime::replace_file(path.c_str(), {large.data(), large.size()});
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  check_failure(status, OCRC_FILE_ERROR, "cannot write");
  CHECK(read_file(path) == PlanFile{1, 2, 3});
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);
}
#endif

TEST_CASE("an engine can start from a device list, and outlive it") {
  ocrc_devices* devices = nullptr;
  REQUIRE(succeeded(ocrc_devices_list(&devices)));
  const uint32_t count = ocrc_devices_count(devices);
  const uint32_t index = ocrc_devices_default(devices);
  CHECK(ocrc_devices_get(devices, count) == nullptr);
  const ocrc_device_info listed = *ocrc_devices_get(devices, index);
  CHECK(listed.max_storage_range >= 128 << 20);
  CHECK(listed.subgroup_size >= 1);

  const TestEngine absent(network_plan(), {.device = OCRC_DEVICE(count), .devices = devices});
  check_failure(absent.status(), OCRC_NO_DEVICE, listed.name);
  const TestEngine shared(network_plan(), {.device = OCRC_DEVICE(index), .devices = devices});
  ocrc_devices_destroy(devices);
  const TestEngine separate(network_plan());
  CHECK(shared.info().device->name == std::string(listed.name));
  CHECK(shared.run({1, 1, 4, 2}).values() == expected_values(8));
  CHECK(separate.run({1, 1, 4, 2}).values() == expected_values(8));
}

}  // namespace
}  // namespace ocrc::test
