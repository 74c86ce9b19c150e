// Pages in flight: ocrc_submit and ocrc_collect.
#include <optional>
#include <thread>

#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

// Page i says i in base 7, and is of a size of its own.
class NumberedPages {
 public:
  explicit NumberedPages(uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) {
      pages_.push_back(ToyPage(300 + 7 * i, 200).write(20, 20, text(i)));
    }
  }
  static std::string text(size_t i) {
    return {'c', static_cast<char>('a' + i / 7 % 7), static_cast<char>('a' + i % 7)};
  }
  [[nodiscard]] std::vector<ocrc_job*> submit_all(const TestEngine& engine) const {
    std::vector<ocrc_job*> jobs;
    for (const ToyPage& page : pages_) jobs.push_back(engine.submit(page.image()));
    return jobs;
  }

 private:
  std::vector<ToyPage> pages_;
};

TEST_CASE("jobs give their own page's text, in whatever order they are collected") {
  const TestEngine engine(ocr_plan(), {.max_in_flight = GENERATE(1U, 3U)});
  const NumberedPages pages(20);
  std::vector<ocrc_job*> jobs = pages.submit_all(engine);
  for (size_t step = 0; step < jobs.size(); ++step) {
    const size_t i = step * 7 % jobs.size();
    CHECK(collect(jobs[i]).texts() == Texts{NumberedPages::text(i)});
  }
}

TEST_CASE("several threads may submit, cancel and collect at once") {
  const TestEngine engine(ocr_plan(), {.max_in_flight = 2});
  const NumberedPages pages(12);
  std::vector<Texts> read(3);
  {
    std::vector<std::jthread> threads;
    threads.reserve(read.size());
    for (Texts& texts : read) {
      threads.emplace_back([&] {
        const std::vector<ocrc_job*> jobs = pages.submit_all(engine);
        for (size_t i = jobs.size(); i != 0; i -= 2) ocrc_cancel(jobs[i - 1]);
        for (size_t i = 0; i < jobs.size(); i += 2) texts.push_back(collect(jobs[i]).texts().at(0));
      });
    }
  }
  for (const Texts& texts : read) CHECK(texts == Texts{"caa", "cac", "cae", "cag", "cbb", "cbd"});
}

TEST_CASE("a job runs without being collected, on copies of its options") {
  const TestEngine engine(ocr_plan(), {.max_in_flight = 1});
  const NumberedPages earlier(4);
  const std::vector<ocrc_job*> ahead = earlier.submit_all(engine);
  const ToyPage page = ToyPage(700, 400).write(20, 20, "abc").write(20, 300, "fed");
  char deny[] = "b";
  ocrc_region region = {0, 0, 700, 200};
  const ocrc_read_options options = {.deny = deny, .regions = &region, .region_count = 1};
  const Texts expected = engine.read(page.image(), options).texts();
  REQUIRE(expected.size() == 1);
  REQUIRE(expected[0].find('b') == std::string::npos);

  ocrc_job* job = engine.submit(page.image(), options);
  deny[0] = 'a';
  region.top = 200;
  while (ocrc_job_done(job) == 0) std::this_thread::yield();
  CHECK(collect(job).texts() == expected);
  for (ocrc_job* other : ahead) ocrc_cancel(other);
}

TEST_CASE("a job's failure reaches the thread that collects it") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(300, 200).write(20, 20, "abc");
  ocrc_job* job = engine.submit(page.image(), {.allow = "z"});
  REQUIRE(job != nullptr);
  while (ocrc_job_done(job) == 0) std::this_thread::yield();
  const Outcome outcome = collect(job);
  const Texts said = outcome.texts();
  CHECK(outcome.status == OCRC_INVALID_ARGUMENT);
  CHECK(outcome.result == nullptr);
  CHECK(said == engine.read(page.image(), {.allow = "z"}).texts());
  CHECK(collect(engine.submit(page.image())).texts() == Texts{"abc"});

  ocrc_image cut = page.image();
  --cut.pixels_size;
  check_failure(ocrc_submit(engine.get(), &cut, nullptr, &job), OCRC_INVALID_ARGUMENT,
                "pixels_size");
  CHECK(job == nullptr);
  check_failure(collect(nullptr).status, OCRC_INVALID_ARGUMENT, "job is NULL");
}

TEST_CASE("jobs outlive their engine, which finishes them first") {
  const NumberedPages pages(6);
  CountingAllocator allocator;
  std::optional<TestEngine> engine;
  engine.emplace(ocr_plan(),
                 ocrc_engine_options{.max_in_flight = 2, .allocator = allocator.functions()});
  const std::vector<ocrc_job*> jobs = pages.submit_all(*engine);
  engine.reset();
  ocrc_cancel(jobs[0]);
  check_failure(ocrc_collect(jobs[1], nullptr), OCRC_INVALID_ARGUMENT, "result is NULL");
  for (size_t i = 2; i < jobs.size(); ++i) {
    CHECK(ocrc_job_done(jobs[i]) != 0);
    CHECK(collect(jobs[i]).texts() == Texts{NumberedPages::text(i)});
  }
  CHECK(allocator.live == 0);
}

}  // namespace
}  // namespace ocrc::test
