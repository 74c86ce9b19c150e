// Several threads on one engine, whose programs share submits.
#include <map>
#include <mutex>
#include <thread>

#include "runtime/api/engine.h"
#include "tests/layer/simulated_device.h"
#include "tests/runtime/faulty_driver.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

constexpr int kThreads = 6;
constexpr int kRounds = 8;

struct Tally {
  int right = 0;
  int submits = 0;
  std::map<ocrc_status, int> failures;  // those that came with their message
};

// Each thread has a page of its own size; every other one is upside down, and so runs CLS too.
Tally read_at_once(const TestEngine& engine, const std::string& failure_words = "") {
  Tally tally;
  std::mutex mutex;
  std::vector<std::jthread> threads;
  for (uint32_t i = 0; i < kThreads; ++i) {
    threads.emplace_back([&, i] {
      const std::string text = std::string("gfedcbagfedc").substr(0, 6 + i);
      const ToyPage page = ToyPage(700 + 50 * i, 200).write(10, 20 * i, text, i % 2 == 1);
      for (int round = 0; round < kRounds; ++round) {
        const Outcome read = engine.read(page.image());
        const std::lock_guard lock(mutex);
        if (read.status == OCRC_OK) {
          tally.right += read.texts() == Texts{text} ? 1 : 0;
          tally.submits += static_cast<int>(read.statistics().submits);
        } else if (std::string(ocrc_error_message()).find(failure_words) != std::string::npos) {
          ++tally.failures[read.status];
        }
      }
    });
  }
  threads.clear();
  return tally;
}

TEST_CASE("threads get what they would get alone, though they share submits") {
  const SimulatedDevice memory({{"MEMORY", GENERATE("mali", "discrete", "discrete-non-coherent")}});
  const FaultyDriver driver;
  const TestEngine engine(ocr_plan(), {.max_in_flight = GENERATE(3U, 8U)});
  CHECK(read_at_once(engine).right == kThreads * kRounds);
  const int before = FaultyDriver::calls("vkQueueSubmit");
  const Tally warm = read_at_once(engine);
  CHECK(warm.right == kThreads * kRounds);
  if (engine.info().device->type == OCRC_DEVICE_INTEGRATED) {
    CHECK(FaultyDriver::calls("vkQueueSubmit") - before == warm.submits);
  } else {
    CHECK(FaultyDriver::calls("vkQueueSubmit") - before < warm.submits);
  }
}

TEST_CASE("calls in flight take no arena of their own") {
  const TestEngine engine(ocr_plan(), {.max_in_flight = 12});
  if (engine.info().device->type == OCRC_DEVICE_INTEGRATED) SKIP("this GPU has no convoys");
  const ToyPage page = ToyPage(700, 200).write(10, 20, "abc");
  // Memory when `count` calls have been underway together, of which four fill the shared arena.
  const auto memory_with = [&](int count) {
    for (int round = 0; round < kRounds; ++round) {
      std::vector<ocrc_job*> jobs(count);
      std::ranges::generate(jobs, [&] { return engine.submit(page.image()); });
      for (ocrc_job* job : jobs) CHECK(collect(job).texts() == Texts{"abc"});
    }
    return engine.info().gpu_bytes;
  };
  const uint64_t alone = memory_with(1);
  const uint64_t own = alone - runtime::kLeastOcrArenaBytes;
  const uint64_t together = memory_with(12);
  CHECK(together > alone);
  CHECK(together <= 4 * runtime::kLeastOcrArenaBytes + 12 * own);
}

TEST_CASE_METHOD(FaultyDriver, "the calls of a shared submit that fails are done again") {
  const TestEngine engine(ocr_plan());
  REQUIRE(read_at_once(engine).right == kThreads * kRounds);
  const char* function = GENERATE("vkEndCommandBuffer", "vkQueueSubmit");
  inject({.function = function, .first = 12, .count = 4});
  CHECK(read_at_once(engine).right == kThreads * kRounds);
  CHECK(heal() == function);
}

TEST_CASE_METHOD(FaultyDriver, "a time-out or a lost device reaches every thread") {
  const auto [result, status] = GENERATE(std::pair(VK_TIMEOUT, OCRC_TIMEOUT),
                                         std::pair(VK_ERROR_DEVICE_LOST, OCRC_DEVICE_LOST));
  {
    const TestEngine engine(ocr_plan(), {.wait = OCRC_WAIT_SLEEP});
    REQUIRE(read_at_once(engine).right == kThreads * kRounds);
    inject({.function = "vkWaitForFences", .first = 10, .result = result});
    Tally tally = read_at_once(engine, "make a new one");
    CHECK(tally.failures[status] >= kThreads);
    CHECK(tally.right + tally.failures[status] == kThreads * kRounds);
  }
  CHECK(live_objects() == 0);
}

}  // namespace
}  // namespace ocrc::test
