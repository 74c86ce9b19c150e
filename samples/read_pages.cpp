// Prints a row of JSON for each binary PGM or PPM picture: read_pages PLAN PICTURE...
// One thread loads the next pictures while the engine reads the earlier ones.
#include <deque>
#include <iostream>
#include <memory>

#include "ocrc.hpp"
#include "pnm.h"

namespace {

constexpr size_t kPagesInFlight = 8;

struct FreePixels {
  void operator()(uint8_t* pixels) const { std::free(pixels); }
};

struct Page {
  const char* file;
  std::unique_ptr<uint8_t, FreePixels> pixels;
  ocrc::Job job;  // last, so that it ends before its pixels do
};

void print_oldest(std::deque<Page>& pages) {
  ocrc::Result result = pages.front().job.collect();
  ocrc_json_options options{};
  options.file = pages.front().file;
  std::cout << result.json(options) << '\n';
  pages.pop_front();
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 3) {
    std::cerr << "usage: read_pages PLAN PICTURE...\n";
    return 2;
  }
  const auto engine = ocrc::Engine::from_file(arguments[1]);
  std::deque<Page> pages;
  int status = 0;
  for (int i = 2; i < count; ++i) {
    ocrc_image image{};
    std::unique_ptr<uint8_t, FreePixels> pixels(pnm_load(arguments[i], &image));
    if (pixels == nullptr) {
      status = 1;
      continue;
    }
    if (pages.size() == kPagesInFlight) print_oldest(pages);
    pages.push_back({arguments[i], std::move(pixels), engine.submit(image)});
  }
  while (!pages.empty()) print_oldest(pages);
  return status;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
