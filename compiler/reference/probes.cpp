#include "compiler/reference/probes.h"

#include <algorithm>
#include <functional>
#include <random>

#include "compiler/reference/tensor_probes.h"

namespace ocrc::compiler {
namespace {

// Pixels along an open side.
constexpr int kProbeSide = 64;
constexpr int kCalibrationSide = 512;

using Shade = std::function<int(int x, int y, int channel)>;

// Lines of glyphs made of a few strokes each, like a seven-segment display's.
Shade strokes(int glyph_height, int ink, int paper) {
  return [=](int x, int y, int channel) {
    const int advance = glyph_height * 3 / 4;
    const int thickness = std::max(glyph_height / 7, 1);
    const int across = x % advance;
    const int down = (y + glyph_height * 3 / 2) % (2 * glyph_height) - glyph_height / 8;
    const int width = advance - 2 * thickness;
    if (down < 0 || down >= glyph_height || across >= width) return paper - 3 * channel;
    const uint32_t segments = (x / advance + 31 * (y / glyph_height / 2) + 7) * 2654435761U >> 13;
    const int lower = down >= glyph_height / 2 ? 1 : 0;
    const auto lit = [&](int segment) { return (segments >> (2 * segment) & 3) != 0; };
    const bool inked =
        (across < thickness && lit(lower)) || (across >= width - thickness && lit(2 + lower)) ||
        (down < thickness && lit(4)) || (down >= glyph_height - thickness && lit(5)) ||
        (std::abs(2 * down - glyph_height) < thickness && lit(6));
    return (inked ? ink : paper) - 3 * channel;
  };
}

const Node* sampling_node(const Graph& graph) {
  return graph.nodes[0].as<SampleImage>() != nullptr ? graph.nodes.data() : nullptr;
}

bool reads_lines(const Graph& graph) { return graph.nodes[0].as<SampleImage>()->of_lines; }

Probe picture_probe(const Graph& graph, int side, const Shade& shade) {
  Probe probe = sized_probe(graph, side);
  const auto [width, height] = sampled_size(graph, probe.granules, probe.cross);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < 3 * width; ++x) {
      probe.picture.push_back(static_cast<uint8_t>(std::max(shade(x / 3, y, x % 3), 0)));
    }
  }
  probe.sample = whole_picture(width, height, 3 * width, fb::PixelFormat::Rgb8);
  return probe;
}

// A tinted NV21 frame, cut along a slight curve: the parts of the sampling kernel that pages miss.
Probe camera_probe(const Graph& graph, int side, const Shade& shade) {
  Probe probe = sized_probe(graph, side);
  const auto [width, height] = sampled_size(graph, probe.granules, probe.cross);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) probe.picture.push_back(static_cast<uint8_t>(shade(x, y, 0)));
  }
  for (int i = 0; i < ceil_div(width, 2) * ceil_div(height, 2); ++i) {
    probe.picture.insert(probe.picture.end(), {140, 110});
  }
  const auto columns = static_cast<uint32_t>(width);
  probe.sample = fb::Sample(0, columns, height, columns, fb::PixelFormat::Nv21, columns, 1, 1, 0, 0,
                            1, 0, 0, 1, {}, 1);
  for (int x = 0; x < width; ++x) {
    const float slope = static_cast<float>(x) / 256;
    probe.ribs.emplace_back(static_cast<float>(x), slope * static_cast<float>(x) / 2, -slope, 1);
  }
  return probe;
}

// The middle of a picture at its own scale, or at the scale of a line for a network that reads
// lines.
Shade middle_of(const Graph& graph, const RgbPicture& picture) {
  const int zoom = reads_lines(graph) ? 2 : 1;
  const auto [width, height] =
      sampled_size(graph, kCalibrationSide / graph.granule, kCalibrationSide / graph.granule);
  return [=, &picture](int x, int y, int channel) {
    const size_t column =
        std::clamp(picture.width / 2 + (x - width / 2) / zoom, 0, picture.width - 1);
    const size_t row =
        std::clamp(picture.height / 2 + (y - height / 2) / zoom, 0, picture.height - 1);
    return picture.pixels[(row * picture.width + column) * 3 + channel];
  };
}

int glyph_height(const Graph& graph) {
  return reads_lines(graph) ? sampled_size(graph, 1, 1)[1] / 2 : 14;
}

}  // namespace

Probe sized_probe(const Graph& graph, int side) {
  Probe probe;
  for (const Node& node : graph.nodes) {
    if (node.output == kNoTensor) continue;
    const Tensor& tensor = graph.tensors[node.output];
    if (tensor.rows.open()) probe.granules = ceil_div(side, graph.granule);
    if (tensor.columns.open()) probe.cross = ceil_div(side, graph.granule);
  }
  return probe;
}

int ribs_in_granule(const Graph& graph) {
  return sampling_node(graph) != nullptr && reads_lines(graph) ? sampled_size(graph, 1, 1)[0] : 0;
}

fb::Sample whole_picture(uint32_t width, uint32_t height, uint32_t stride, fb::PixelFormat format) {
  return {0, width, height, stride, format, width, 1, 1, 0, 0, 1, 0, 0, 1, {}, 0};
}

std::vector<Probe> range_probes(const Graph& graph, const Calibration& calibration) {
  if (sampling_node(graph) == nullptr) return tensor_probes(graph, calibration);
  std::vector<Probe> probes;
  std::minstd_rand random;
  const int glyph = glyph_height(graph);
  for (const Shade& shade : std::initializer_list<Shade>{
           strokes(glyph, 0, 255), strokes(glyph, 255, 0), [](int, int, int) { return 0; },
           [](int, int, int) { return 255; }, [](int x, int, int) { return x % 2 * 255; },
           [](int, int y, int) { return y % 2 * 255; },
           [&](int, int, int) { return static_cast<int>(random() % 256); }}) {
    probes.push_back(picture_probe(graph, kProbeSide, shade));
  }
  for (const RgbPicture& picture : calibration.pictures) {
    probes.push_back(picture_probe(graph, kCalibrationSide, middle_of(graph, picture)));
  }
  return probes;
}

Probe usual_probe(const Graph& graph, const Calibration& calibration) {
  if (sampling_node(graph) == nullptr) return tensor_probes(graph, calibration)[0];
  // Whatever their order, so that the plan does not depend on it.
  const auto largest = std::ranges::max_element(
      calibration.pictures, {},
      [](const RgbPicture& picture) { return std::tie(picture.width, picture.pixels); });
  return picture_probe(graph, 2 * kProbeSide,
                       calibration.pictures.empty() ? strokes(glyph_height(graph), 30, 240)
                                                    : middle_of(graph, *largest));
}

std::vector<Probe> self_test_probes(const Graph& graph) {
  // One item, since the items of a plain network's batch are all alike.
  if (sampling_node(graph) == nullptr) return {tensor_test_probe(graph)};
  const int glyph = glyph_height(graph);
  std::vector probes{
      picture_probe(graph, reads_lines(graph) ? 48 : kProbeSide, strokes(glyph, 30, 240))};
  if (reads_lines(graph)) probes.push_back(camera_probe(graph, 32, strokes(glyph + 4, 220, 40)));
  if (const Node& last = graph.nodes.back(); last.as<ArgMax>() != nullptr) {
    constexpr uint32_t kSomeClasses = 0x4C00A203;  // the blank and the first character among them
    const int classes = graph.tensors[last.inputs[0]].channels;
    for (Probe& probe : probes) probe.allowed.assign(ceil_div(classes, 32), kSomeClasses);
  }
  return probes;
}

}  // namespace ocrc::compiler
