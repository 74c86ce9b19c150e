// Usage: time_interfaces PLAN SECONDS PICTURE...
// Times each way to read a PGM or PPM picture. The ways take turns, so that they meet the same GPU.
#include <algorithm>
#include <deque>
#include <functional>
#include <vector>

#include "ocrc.hpp"
#include "runtime/base/stopwatch.h"
#include "samples/pnm.h"

namespace {

using ocrc::runtime::Stopwatch;

struct Way {
  const char* name;
  std::function<void()> call;
  std::vector<double> times;
};

void time_latencies(const ocrc::Engine& engine, const ocrc_image& image, double seconds) {
  ocrc::Result kept = engine.read(image, {.flags = OCRC_READ_WORDS});
  const auto in_c = [&] {
    ocrc_result* result = nullptr;
    ocrc::check(ocrc_read(engine.get(), &image, nullptr, &result));
    ocrc_result_destroy(result);
  };
  const auto polled = [&] {
    ocrc::Job job = engine.submit(image);
    while (!job.done()) continue;
    std::ignore = job.collect();
  };
  const auto json = [&](uint32_t flags) { std::ignore = kept.json({.flags = flags}); };
  Way ways[] = {{"ocrc_read", in_c},
                {"Engine::read", [&] { std::ignore = engine.read(image); }},
                {"submit, collect", [&] { std::ignore = engine.submit(image).collect(); }},
                {"submit, poll, collect", polled},
                {"JSON alone", [&] { json(0); }},
                {"JSON with characters", [&] { json(OCRC_JSON_CHARACTERS); }}};
  for (const Stopwatch whole; whole.elapsed_us() < seconds * 1e6;) {
    for (Way& way : ways) {
      way.call();  // so that none pays for what the one before it left behind
      const Stopwatch watch;
      way.call();
      way.times.push_back(watch.elapsed_us());
    }
  }
  std::printf("  %u lines; medians of %zu calls\n", kept.lines().size(), ways[0].times.size());
  for (Way& way : ways) {
    std::ranges::sort(way.times);
    std::printf("  %-24s%10.1f us\n", way.name, way.times[way.times.size() / 2]);
  }
}

double pages_a_second(const ocrc::Engine& engine, const ocrc_image& image, size_t in_flight,
                      double seconds) {
  std::deque<ocrc::Job> jobs;
  const Stopwatch watch;
  double pages = 0;
  for (; watch.elapsed_us() < seconds * 1e6; ++pages) {
    if (jobs.size() == in_flight) {
      std::ignore = jobs.front().collect();
      jobs.pop_front();
    }
    jobs.push_back(engine.submit(image));
  }
  for (ocrc::Job& job : jobs) std::ignore = job.collect();
  return pages * 1e6 / watch.elapsed_us();
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 4) return 2;
  const auto engine = ocrc::Engine::from_file(arguments[1]);
  const double seconds = std::stod(arguments[2]);
  std::printf("%s on %s\n", engine.info().variant, engine.info().device->name);
  for (int i = 3; i < count; ++i) {
    ocrc_image image{};
    uint8_t* pixels = pnm_load(arguments[i], &image);
    if (pixels == nullptr) return 1;
    std::printf("%s, %ux%u\n", arguments[i], image.width, image.height);
    pages_a_second(engine, image, 16, seconds / 2);  // warms every context
    time_latencies(engine, image, seconds);
    for (const size_t in_flight : {1, 8, 16}) {
      std::printf("  %2zu submitted at once   %10.1f pages a second\n", in_flight,
                  pages_a_second(engine, image, in_flight, seconds / 2));
    }
    std::free(pixels);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
