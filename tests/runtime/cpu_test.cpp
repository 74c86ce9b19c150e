// The CPU back end under faults, with many callers, and warm. It runs the frozen plans, which need
// no compiler, so that these tests also build with sanitizers and for other systems.
#include <cmath>
#include <fstream>
#include <iterator>
#include <thread>

#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/harness.h"

namespace ocrc::test {
namespace {

PlanFile frozen(const std::string& name) {
  std::ifstream file(OCRC_FROZEN_PLANS "/" + name, std::ios::binary);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

// Lines of red and green bars, which the frozen OCR set reads as R and G.
class Bars {
 public:
  explicit Bars(size_t lines) : height_(40 + 80 * lines), pixels_(kWidth * height_ * 3, 255) {
    for (size_t line = 0; line < lines; ++line) {
      texts_.emplace_back(line % 2 == 0 ? "RGRG" : "GR");
      for (size_t x = 0; x < 48 * texts_.back().size(); ++x) {
        for (size_t y = 0; y < 24; ++y) {
          uint8_t* pixel = &pixels_[((40 + 80 * line + y) * kWidth + 40 + x) * 3];
          pixel[texts_.back()[x / 48] == 'R' ? 1 : 0] = pixel[2] = 0;
        }
      }
    }
  }

  [[nodiscard]] ocrc_image image() const {
    return {sizeof(ocrc_image), kWidth,        static_cast<uint32_t>(height_), 0, OCRC_PIXELS_RGB8,
            pixels_.data(),     pixels_.size()};
  }
  [[nodiscard]] const Texts& texts() const { return texts_; }

 private:
  static constexpr uint32_t kWidth = 320;
  size_t height_;
  std::vector<uint8_t> pixels_;
  Texts texts_;
};

ocrc_engine_options on_cpu(uint32_t threads, ocrc_allocator allocator = {}) {
  return {.device = OCRC_CPU, .max_in_flight = 4, .allocator = allocator, .cpu_threads = threads};
}

TEST_CASE("the CPU reads with any number of threads and callers", "[cpu]") {
  const Bars few(2);
  const Bars many(9);
  for (const uint32_t threads : {1U, 2U, 5U}) {
    const TestEngine engine(frozen("ocr.ocrplan"), on_cpu(threads));
    REQUIRE(succeeded(engine.status()));
    CHECK(engine.info().device->type == OCRC_DEVICE_CPU);
    CHECK(engine.info().device->cpu_threads == threads);
    std::atomic<int> right = 0;
    std::vector<std::thread> callers;
    for (const Bars* page : {&few, &many, &few, &many, &many, &few}) {
      callers.emplace_back([&, page] {
        for (int i = 0; i < 3; ++i)
          right += engine.read(page->image()).texts() == page->texts() ? 1 : 0;
      });
    }
    for (std::thread& caller : callers) caller.join();
    CHECK(right == 18);
  }
}

TEST_CASE("the CPU reads a frame where it lies", "[cpu]") {
  const TestEngine engine(frozen("ocr.ocrplan"), on_cpu(2));
  const Bars bars(3);
  ocrc_image page = bars.image();
  constexpr size_t kOffset = 301;
  uint8_t* frame = nullptr;
  REQUIRE(succeeded(ocrc_frame_create(engine.get(), kOffset + page.pixels_size, &frame)));
  std::copy_n(page.pixels, page.pixels_size, frame + kOffset);
  page.pixels = frame + kOffset;
  CHECK(engine.read(page).texts() == bars.texts());
  const uint64_t with_no_copy = engine.info().gpu_bytes;
  CHECK(engine.read(bars.image()).texts() == bars.texts());
  CHECK(engine.info().gpu_bytes >= with_no_copy + page.pixels_size);
}

TEST_CASE("a warm page allocates nothing on the CPU", "[cpu]") {
  CountingAllocator allocator;
  const TestEngine engine(frozen("ocr.ocrplan"), on_cpu(3, allocator.functions()));
  const Bars page(9);
  const ocrc_image image = page.image();
  const auto read = [&] {
    ocrc_result* result = nullptr;
    const ocrc_status status = ocrc_read(engine.get(), &image, nullptr, &result);
    ocrc_result_destroy(result);
    return status;
  };
  REQUIRE(succeeded(read()));
  const int calls = allocator.calls;
  const int heap = heap_calls();
  const ocrc_status statuses[] = {read(), read()};
  const int heap_after = heap_calls();
  for (const ocrc_status status : statuses) CHECK(status == OCRC_OK);
  CHECK(allocator.calls == calls);
  CHECK(heap_after == heap);
}

TEST_CASE("each allocation on the CPU may fail, and leaks nothing", "[cpu]") {
  const Bars page(7);
  const PlanFile plan = frozen("ocr.ocrplan");
  for (const bool keeps_failing : {false, true}) {
    int failing = 0;
    for (bool reached = true; reached; ++failing) {
      CAPTURE(failing, keeps_failing);
      CountingAllocator allocator{.failing_call = failing, .keeps_failing = keeps_failing};
      {
        const TestEngine engine(plan, on_cpu(2, allocator.functions()));
        ocrc_status status = engine.status();
        if (status == OCRC_OK) {
          const Outcome read = engine.read(page.image());
          status = read.status;
          CHECK((status != OCRC_OK || read.texts() == page.texts()));
        }
        CHECK((status == OCRC_OK || status == OCRC_OUT_OF_MEMORY));
        reached = allocator.calls > failing;
        allocator.failing_call = -1;
        allocator.keeps_failing = false;
        if (engine.status() == OCRC_OK) CHECK(engine.read(page.image()).texts() == page.texts());
      }
      CHECK(allocator.live == 0);
    }
    CHECK(failing > 30);
  }
}

TEST_CASE("the CPU runs a plain network, and times its steps", "[cpu]") {
  const TestEngine engine(frozen("network.ocrplan"), on_cpu(2));
  const Outcome run = engine.run({1, 3, 12, 20});
  REQUIRE(succeeded(run.status));
  CHECK(run.values() ==
        TestEngine(frozen("network.ocrplan"), on_cpu(1)).run({1, 3, 12, 20}).values());
  const Outcome profile = engine.profile("network");
  REQUIRE(succeeded(profile.status));
  CHECK(ocrc_result_profile(profile.result.get())->gpu_us > 0);
  CHECK(std::string(ocrc_result_step(profile.result.get(), 0)->pipeline) == "cpu");
}

TEST_CASE("a plan with no CPU variant is refused there, with the way out", "[cpu]") {
  check_failure(TestEngine(network_plan(), on_cpu(1)).status(), OCRC_UNSUPPORTED, "--target cpu");
}

}  // namespace
}  // namespace ocrc::test
