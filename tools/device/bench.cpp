#include <list>
#include <sstream>

#include "tools/device/commands.h"

namespace ocrc::tools {
namespace {

// The image points into `content`.
ocrc_image parse_pnm(const std::string& content, const std::filesystem::path& file) {
  std::istringstream header(content);
  const auto next = [&](auto& value) {
    for (std::string comment; (header >> std::ws).peek() == '#';) std::getline(header, comment);
    return static_cast<bool>(header >> value);
  };
  std::string magic;
  int white = 0;
  ocrc_image image{.struct_size = sizeof(image)};
  if (!next(magic) || !next(image.width) || !next(image.height) || !next(white) ||
      header.get() == EOF || (magic != "P5" && magic != "P6") || white != 255) {
    sdk::fail("{} is not a binary PGM or PPM with 8 bits a sample.\n  Convert it to one.",
              file.string());
  }
  const auto start = static_cast<size_t>(header.tellg());
  image.format = magic == "P5" ? OCRC_PIXELS_GREY8 : OCRC_PIXELS_RGB8;
  image.pixels = reinterpret_cast<const uint8_t*>(content.data()) + start;
  image.pixels_size = content.size() - start;
  if (image.pixels_size / (magic == "P5" ? 1 : 3) < uint64_t{image.width} * image.height) {
    sdk::fail("{} is cut short.\n  Copy it again.", file.string());
  }
  return image;
}

}  // namespace

void device_bench_command(const BenchOptions& arguments) {
  std::list<std::string> contents;
  std::vector<ocrc_image> pages;
  for (const std::filesystem::path& file : arguments.pictures) {
    pages.push_back(parse_pnm(contents.emplace_back(sdk::read_file(file)), file));
  }
  // A phone's shell has no home folder to keep a cache in.
  const bool cached = sdk::environment_variable("OCRC_CACHE_DIR").has_value();
  sdk::SessionOptions options{.plan = arguments.plan, .device = arguments.device};
  if (!cached) options.cache.clear();
  bench(arguments, options, pages);
}

}  // namespace ocrc::tools
