// Usage: soak PLAN PICTURE.pgm PAGES THREADS ENGINES
// Reads random parts of a picture from several threads on one engine, then makes and destroys
// engines. Fails if a result differs from that of a lone call, or if anything keeps growing.
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>
#include <vector>

#include "ocrc.hpp"
#include "samples/pnm.h"

namespace {

constexpr size_t kMostSizes = 2000;
constexpr double kMebibyte = 1 << 20;

struct Page {
  ocrc_image image;
  std::string expected;
};

std::string read(const ocrc::Engine& engine, const ocrc_image& image) {
  ocrc::Result result = engine.read(image);
  return std::string(result.json());
}

// The whole picture comes first.
std::vector<Page> random_parts(const ocrc_image& whole, size_t count) {
  std::minstd_rand random(1);
  std::vector<Page> pages(count, {whole, {}});
  for (size_t i = 1; i < count; ++i) {
    ocrc_image& part = pages[i].image;
    part.stride = whole.width;
    part.width = 1 + random() % whole.width;
    part.height = 1 + random() % whole.height;
    const size_t top = random() % (whole.height - part.height + 1);
    const size_t skipped = top * whole.width + random() % (whole.width - part.width + 1);
    part.pixels += skipped;
    part.pixels_size -= skipped;
  }
  return pages;
}

// Each thread starts with the largest page. Returns how many differ.
size_t read_at_once(const ocrc::Engine& engine, const std::vector<Page>& pages, size_t count,
                    size_t threads) {
  std::atomic<size_t> wrong = 0;
  std::vector<std::jthread> readers;
  for (size_t thread = 0; thread < threads; ++thread) {
    readers.emplace_back([&, thread] {
      std::mt19937 random(thread);
      for (size_t i = 0; i < count / threads; ++i) {
        const Page& page = pages[i == 0 ? 0 : random() % pages.size()];
        if (read(engine, page.image) != page.expected) ++wrong;
      }
    });
  }
  readers.clear();
  return wrong;
}

double resident_mebibytes() {
  malloc_trim(0);  // what is free but not yet returned varies from run to run
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / kMebibyte;
}

double entries_in(const char* folder) {
  return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator(folder)));
}

bool is_flat(const char* what, double before, double after, double allowed_share) {
  std::cout << std::format("{}: {:.1f}, then {:.1f}\n", what, before, after) << std::flush;
  return after <= before * (1 + allowed_share);
}

bool soak_pages(const ocrc::Engine& engine, const ocrc_image& picture, size_t count,
                size_t threads) {
  std::vector<Page> pages = random_parts(picture, std::min(count / 4, kMostSizes));
  for (Page& page : pages) page.expected = read(engine, page.image);
  const bool has_text = !engine.read(picture).text().empty();
  const auto gpu = [&] { return static_cast<double>(engine.info().gpu_bytes) / kMebibyte; };

  size_t wrong = read_at_once(engine, pages, count / 2, threads);
  const double host_halfway = resident_mebibytes();
  const double gpu_halfway = gpu();
  wrong += read_at_once(engine, pages, count / 2, threads);
  std::cout << std::format("{} pages of {} sizes on {}: {} differ\n", count, pages.size(),
                           engine.info().device->name, wrong);
  const bool host_is_flat = is_flat("host MiB, halfway", host_halfway, resident_mebibytes(), 0.05);
  return is_flat("GPU MiB, halfway", gpu_halfway, gpu(), 0.05) && host_is_flat && wrong == 0 &&
         has_text;
}

template <typename MakeEngine>
bool soak_engines(MakeEngine make_engine, const ocrc_image& picture, size_t count) {
  const auto use = [&](size_t engines) {
    for (size_t i = 0; i < engines; ++i) read(make_engine(), picture);
  };
  use(count / 2);
  const double host = resident_mebibytes();
  const double files = entries_in("/proc/self/fd");
  const double threads = entries_in("/proc/self/task");
  use(count / 2);
  std::cout << count << " engines\n";
  bool flat = is_flat("host MiB, halfway", host, resident_mebibytes(), 0.1);
  flat &= is_flat("open files", files, entries_in("/proc/self/fd"), 0);
  flat &= is_flat("threads", threads, entries_in("/proc/self/task"), 0);
  return flat;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 6) throw std::invalid_argument("usage: soak PLAN PICTURE.pgm PAGES THREADS ENGINES");
  ocrc_image picture{};
  const std::unique_ptr<uint8_t, decltype(&std::free)> pixels(pnm_load(argv[2], &picture),
                                                              std::free);
  if (!pixels || picture.format != OCRC_PIXELS_GREY8)
    throw std::invalid_argument("no grey picture");
  // Held throughout, so that the driver's own loading and unloading is not what is measured.
  const auto devices = ocrc::Devices::list();
  const auto make_engine = [&] {
    return ocrc::Engine::from_file(
        argv[1], {.devices = devices.get(), .cache_folder = std::getenv("OCRC_CACHE_DIR")});
  };
  const bool pages_pass =
      soak_pages(make_engine(), picture, std::stoul(argv[3]), std::stoul(argv[4]));
  return soak_engines(make_engine, picture, std::stoul(argv[5])) && pages_pass ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
