// Kinds of GPU memory, and what a warm call may not allocate.
#include <fstream>
#include <iterator>
#include <optional>
#include <set>
#include <thread>

#include "tests/layer/simulated_device.h"
#include "tests/runtime/camera_frames.h"
#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

using Calls = std::multiset<std::string>;

// A device with the given memory, whose calls are logged.
class WatchedDevice {
 public:
  explicit WatchedDevice(const std::string& memory)
      : device_({{"MEMORY", memory}, {"CALL_LOG", log()}}) {}

  // Those made since it was last asked.
  [[nodiscard]] Calls take_calls() const {
    std::ifstream file(log());
    Calls calls(std::istream_iterator<std::string>(file), {});
    file.close();
    std::filesystem::remove(log());
    return calls;
  }

 private:
  [[nodiscard]] std::string log() const { return folder_ / "calls"; }

  TemporaryFolder folder_;
  SimulatedDevice device_;
};

// Keeps the count to the runtime: it allocates nothing itself, and does not poison memory.
class QuietEngine {
 public:
  QuietEngine(PlanFile plan, const ocrc_allocator& allocator) : plan_(std::move(plan)) {
    const ocrc_engine_options options = {.struct_size = sizeof(options), .allocator = allocator};
    REQUIRE(succeeded(ocrc_engine_from_memory(plan_.data(), plan_.size(), &options, &engine_)));
  }
  ~QuietEngine() { ocrc_engine_destroy(engine_); }
  QuietEngine(const QuietEngine&) = delete;
  QuietEngine& operator=(const QuietEngine&) = delete;

  [[nodiscard]] ocrc_engine* get() const { return engine_; }
  [[nodiscard]] ocrc_result* read(const ocrc_image& page,
                                  const ocrc_read_options* options = nullptr) const {
    ocrc_result* result = nullptr;
    ocrc_read(engine_, &page, options, &result);
    return result;
  }

 private:
  PlanFile plan_;
  ocrc_engine* engine_ = nullptr;
};

Texts consume(ocrc_result* result) {
  return Outcome(result != nullptr ? OCRC_OK : OCRC_INVALID_ARGUMENT, result).texts();
}

TEST_CASE("every kind of memory gives right answers, with copies only where it is not shared") {
  const std::string memory =
      GENERATE("mali", "non-coherent", "carve-out", "discrete", "discrete-non-coherent");
  CAPTURE(memory);
  const WatchedDevice device(memory);
  const QuietEngine engine(ocr_plan(), {});
  CHECK(consume(engine.read(ToyPage(640, 200).write(9, 9, "abc def", true).image())) ==
        Texts{"abc def"});
  CHECK(consume(engine.read(ToyPage(1800, 1800).write(1500, 1770, "fed").image())) == Texts{"fed"});
  CHECK(consume(engine.read(ToyPage(640, 200).write(99, 170, "gab").image())) == Texts{"gab"});
  const Calls calls = device.take_calls();
  CHECK(calls.contains("vkCmdCopyBuffer") == memory.starts_with("discrete"));
  CHECK(calls.contains("vkInvalidateMappedMemoryRanges") ==
        (memory == "mali" || memory.ends_with("non-coherent")));

  const TestEngine network(network_plan());
  CHECK(network.run({3, 1, 40, 20}).values() == expected_values(2400));
  CHECK(succeeded(network.profile("network").status));
}

TEST_CASE("a warm job and its JSON allocate nothing") {
  CountingAllocator allocator;
  const QuietEngine engine(ocr_plan(), allocator.functions());
  const ToyPage page = ToyPage(700, 200).write(9, 9, "abc def");
  const ocrc_image image = page.image();
  const ocrc_region region = {0, 0, 600, 190};
  const ocrc_read_options options = {
      .struct_size = sizeof(options), .deny = "b", .regions = &region, .region_count = 1};
  const auto count_allocations = [&](bool on_another_thread) {
    const int before = allocator.calls + heap_calls();
    ocrc_job* job = nullptr;
    ocrc_result* result = nullptr;
    const char* json = nullptr;
    ocrc_submit(engine.get(), &image, &options, &job);
    while (on_another_thread && ocrc_job_done(job) == 0) std::this_thread::yield();
    ocrc_collect(job, &result);
    ocrc_result_json(result, nullptr, &json, nullptr);
    const int count = allocator.calls + heap_calls() - before;
    CHECK(json != nullptr);
    ocrc_result_destroy(result);
    return count;
  };
  const int own_calls = allocator.calls;
  count_allocations(true);
  CHECK(allocator.calls > own_calls + 10);  // the engine's threads use its allocator too
  count_allocations(true);
  CHECK(count_allocations(true) == 0);
  CHECK(count_allocations(false) == 0);
}

TEST_CASE("warm calls allocate nothing, on the host or in Vulkan") {
  const WatchedDevice device("mali");
  CountingAllocator allocator;
  const bool own_allocator = GENERATE(false, true);
  const ocrc_allocator functions = own_allocator ? allocator.functions() : ocrc_allocator{};
  const QuietEngine reader(ocr_plan(), functions);
  const QuietEngine network(network_plan(), functions);

  const ToyPage upside_down =
      ToyPage(900, 300).write(9, 9, "abc def", true).write(9, 99, "b", true);
  const ToyPage word = ToyPage::crop("bead");
  const CameraFrame strip(301, 41, kFrameLayouts[1],
                          [](auto, auto) { return std::array<uint8_t, 3>{255, 128, 128}; });
  const std::vector<ocrc_image> crops = {word.image(), strip.image()};
  const std::vector<float> values(8);
  const ocrc_tensor input = {sizeof(input), 4, {1, 1, 4, 2}, values.data(), values.size()};
  std::vector<uint8_t> map(size_t{301} * 41);
  const ocrc_region regions[] = {{0, 0, 400, 90}, {0, 0, 900, 300}};
  const ocrc_read_options in_detail = {.struct_size = sizeof(in_detail),
                                       .flags = OCRC_READ_WORDS,
                                       .deny = "b",
                                       .regions = regions,
                                       .region_count = 2};
  const auto count_allocations = [&](const ocrc_image& page) {
    const int before = allocator.calls + heap_calls();
    ocrc_result* results[5] = {reader.read(page), reader.read(crops[1])};
    ocrc_recognize(reader.get(), crops.data(), 2, nullptr, &results[2]);
    ocrc_run(network.get(), &input, 1, &results[3]);
    results[4] = reader.read(page, &in_detail);
    const ocrc_status mapped = ocrc_detect_map(reader.get(), &crops[1], map.data(), map.size());
    const int count = allocator.calls + heap_calls() - before;
    CHECK(mapped == OCRC_OK);
    CHECK(std::ranges::count(results, nullptr) == 0);
    std::for_each(std::rbegin(results), std::rend(results), ocrc_result_destroy);
    return count;
  };

  if (count_allocations(upside_down.image()) == 0) {
    REQUIRE_FALSE((own_allocator || kCountsHeapCalls));
  }
  count_allocations(upside_down.image());  // the arena's growth made earlier programs record anew
  CHECK(device.take_calls().contains("vkAllocateMemory"));
  CHECK(count_allocations(upside_down.image()) == 0);
  CHECK(count_allocations(ToyPage(701, 250).write(9, 9, "fed").image()) == 0);
  Calls calls = device.take_calls();
  for (const char* wait : {"vkGetFenceStatus", "vkWaitForFences"}) calls.erase(wait);
  CHECK(std::set(calls.begin(), calls.end()) ==
        std::set<std::string>{"vkFlushMappedMemoryRanges", "vkInvalidateMappedMemoryRanges",
                              "vkQueueSubmit"});
}

TEST_CASE("results outlive their engine, and few are kept for reuse") {
  CountingAllocator allocator;
  const ToyPage page = ToyPage(640, 200).write(9, 9, "abc");
  std::optional<QuietEngine> engine(std::in_place, ocr_plan(), allocator.functions());
  const auto live_after_holding = [&](size_t count) {
    std::vector<ocrc_result*> held(count);
    std::ranges::generate(held, [&] { return engine->read(page.image()); });
    std::ranges::for_each(held, ocrc_result_destroy);
    return allocator.live.load();
  };
  const int live = live_after_holding(16);
  CHECK(live_after_holding(24) == live);

  ocrc_result* survivor = engine->read(page.image());
  engine.reset();
  CHECK(consume(survivor) == Texts{"abc"});
  CHECK(allocator.live == 0);
}

TEST_CASE("a reused result keeps nothing of its last use") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(640, 200).write(9, 9, "abc");
  REQUIRE(succeeded(engine.read(page.image()).status));
  {
    const Outcome profile = engine.profile("rec");
    CHECK(profile.texts().empty());
    CHECK(profile.statistics().det_us == 0);
  }
  CHECK(ocrc_result_profile(engine.read(page.image()).result.get()) == nullptr);
}

}  // namespace
}  // namespace ocrc::test
