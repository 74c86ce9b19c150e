#include "tools/benchmark/workloads.h"

#include <memory>
#include <random>

#include "sdk/engine/handles.h"
#include "sdk/support/array.h"
#include "sdk/support/shapes.h"
#include "sdk/support/text.h"

namespace ocrc::tools {
namespace {

constexpr uint32_t kDetWidth = 1024;
constexpr uint32_t kDetHeight = 768;
constexpr uint32_t kLines = 48;
constexpr uint32_t kLineWidth = 320;
constexpr uint32_t kLineHeight = 48;

// Rows of dark strokes on paper: near enough to text to give the networks ordinary values.
class PrintedPixels {
 public:
  PrintedPixels(uint32_t width, uint32_t height) : width_(width) {
    constexpr uint32_t kStrokeWidth = 4;
    std::minstd_rand random;
    std::vector<uint8_t> strokes(width / kStrokeWidth + 1);
    for (uint32_t y = 0; y < height; ++y) {
      const bool in_line = y % kLineHeight >= 12 && y % kLineHeight < 36;
      if (y % 12 == 0) {
        for (uint8_t& level : strokes) level = in_line && random() % 3 == 0 ? 40 : 235;
      }
      for (uint32_t x = 0; x < width; ++x) {
        bytes_.insert(bytes_.end(), 3, strokes[x / kStrokeWidth]);
      }
    }
  }

  ocrc_image rows(uint32_t first, uint32_t count) const {
    const size_t stride = size_t{3} * width_;
    return {.struct_size = sizeof(ocrc_image),
            .width = width_,
            .height = count,
            .format = OCRC_PIXELS_RGB8,
            .pixels = bytes_.data() + first * stride,
            .pixels_size = count * stride};
  }

 private:
  uint32_t width_;
  std::vector<uint8_t> bytes_;
};

ocrc_statistics statistics_of(const Result& result) {
  return *ocrc_result_statistics(result.get());
}

std::vector<ocrc_port_info> input_ports(const Engine& engine) {
  std::vector<ocrc_port_info> ports(engine.info().input_count,
                                    {.struct_size = sizeof(ocrc_port_info)});
  for (uint32_t i = 0; i < ports.size(); ++i) check(ocrc_input_info(engine.get(), i, &ports[i]));
  return ports;
}

std::vector<uint32_t> shape_of(const ocrc_port_info& port, const sdk::Shapes& given) {
  if (const auto found = given.find(port.name);
      found != given.end() && std::ranges::count(found->second, -1) == 0) {
    return {found->second.begin(), found->second.end()};
  }
  if (std::count(port.kind, port.kind + port.rank, OCRC_DIMENSION_OPEN) != 0) {
    sdk::fail("input \"{0}\" has open sizes.\n  Give them, as in --shape {0}=1,3,224,224.",
              port.name);
  }
  return {port.size, port.size + port.rank};
}

// Integers are zeros, which any table has a row for.
sdk::Array random_array(std::vector<uint32_t> shape, ocrc_scalar type) {
  double count = 1;
  for (const uint32_t size : shape) count *= size;
  if (count > UINT32_MAX)
    sdk::fail("an input of {:.0f} values is too large.\n  Check --shape.", count);
  sdk::Array array{.shape = std::move(shape),
                   .values = std::vector<float>(static_cast<size_t>(count))};
  std::minstd_rand random;
  std::uniform_real_distribution<float> uniform(-1, 1);
  for (float& value : array.values) value = type == OCRC_FLOAT32 ? uniform(random) : 0;
  return array;
}

// Points `page`, whose rows have their stride, at a copy in which chroma has no gaps.
Frame move_to_frame(const Engine& engine, ocrc_image& page) {
  std::vector<uint8_t> bytes(page.pixels, page.pixels + page.pixels_size);
  if (page.format == OCRC_PIXELS_I420) {
    bytes.resize(size_t{page.stride} * page.height);
    const uint32_t width = (page.width + 1) / 2;
    for (ocrc_plane& plane : page.chroma) {
      for (size_t y = 0; y < (page.height + 1) / 2; ++y)
        std::copy_n(plane.bytes + y * plane.stride, width, std::back_inserter(bytes));
      plane = {.stride = width};
    }
  }
  Frame frame = engine.frame(bytes.size());
  std::ranges::copy(bytes, frame.data());
  page.pixels = frame.data();
  page.pixels_size = frame.size();
  return frame;
}

}  // namespace

Workload page_workload(const Engine& engine, std::vector<ocrc_image> pages, bool in_frames) {
  const size_t count = pages.size();
  const auto frames = std::make_shared<std::vector<Frame>>();
  for (size_t i = 0; in_frames && i < count; ++i)
    frames->push_back(move_to_frame(engine, pages[i]));
  return {.name = "page",
          .description = std::format("pixels to text, {} picture{}", count, count == 1 ? "" : "s"),
          .input_count = count,
          .call = [&engine, frames, pages = std::move(pages)](
                      size_t input) { return statistics_of(engine.read(pages[input])); },
          .programs = {"det", "cls", "rec"}};
}

Workload det_workload(const Engine& engine) {
  const auto pixels = std::make_shared<PrintedPixels>(kDetWidth, kDetHeight);
  return {.name = "det",
          .description = std::format("DET on {}x{}", kDetWidth, kDetHeight),
          .call =
              [&engine, pixels](size_t /*input*/) {
                thread_local std::vector<uint8_t> map(size_t{kDetWidth} * kDetHeight);
                const ocrc_image picture = pixels->rows(0, kDetHeight);
                check(ocrc_detect_map(engine.get(), &picture, map.data(), map.size()));
                return ocrc_statistics{};
              },
          .programs = {"det"},
          .items = 1};
}

Workload rec_workload(const Engine& engine) {
  const auto pixels = std::make_shared<PrintedPixels>(kLineWidth, kLines * kLineHeight);
  std::vector<ocrc_image> lines;
  for (uint32_t i = 0; i < kLines; ++i) lines.push_back(pixels->rows(i * kLineHeight, kLineHeight));
  return {.name = "rec",
          .description = std::format("REC on {} lines of {}x{}", kLines, kLineHeight, kLineWidth),
          .call =
              [&engine, pixels, lines](size_t /*input*/) {
                return statistics_of(engine.recognize(lines.data(), kLines,
                                                      {.squeeze = 1, .flags = OCRC_READ_NO_RETRY}));
              },
          .programs = {"rec"},
          .items = kLines};
}

Workload network_workload(const Engine& engine, const std::vector<std::string>& shapes) {
  const std::vector<ocrc_port_info> ports = input_ports(engine);
  std::vector<std::string> names;
  for (const ocrc_port_info& port : ports) names.emplace_back(port.name);
  const sdk::Shapes given = sdk::parse_shapes(shapes, names);

  const auto arrays = std::make_shared<std::vector<sdk::Array>>();
  std::vector<std::string> descriptions;
  uint32_t items = 0;
  for (const ocrc_port_info& port : ports) {
    const sdk::Array& array = arrays->emplace_back(random_array(shape_of(port, given), port.type));
    std::vector<std::string> sizes;
    for (const uint32_t size : array.shape) sizes.push_back(std::to_string(size));
    descriptions.push_back(std::format("{}={}", port.name, sdk::join(sizes, ",")));
    if (!sizes.empty() && port.kind[0] == OCRC_DIMENSION_BATCH) {
      items = array.shape[0] / port.size[0];
    }
  }
  return {
      .name = "network",
      .description = sdk::join(descriptions, " "),
      .call =
          [&engine, arrays, tensors = sdk::as_tensors(*arrays)](size_t /*input*/) {
            return statistics_of(engine.run(tensors.data(), static_cast<uint32_t>(tensors.size())));
          },
      .programs = {"network"},
      .items = items};
}

}  // namespace ocrc::tools
