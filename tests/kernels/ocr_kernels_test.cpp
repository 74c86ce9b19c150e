// The kernels at the two ends of an OCR program: sampling, the 8-bit map and the arg-max.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "compiler/passes/passes.h"
#include "tests/compiler/random_layers.h"
#include "tests/kernels/gpu_check.h"
#include "tests/runtime/camera_frames.h"

namespace ocrc::test {
namespace {

constexpr int kLineHeight = 16;
constexpr int kClasses = 1003;

Target exact_target() {
  Target target = find_target(test_targets()[0].cpu ? "cpu" : "portable");
  target.float16_storage = false;
  return target;
}

Graph detector(bool fusable) {
  TestGraph g;
  TensorId x = g.relu(g.conv(g.picture(ragged(32), across(32), false), 8, same({3, 3}, {2, 2})));
  x = fusable ? g.conv(x, 16, same({3, 3}, {2, 2}))
              : g.add(Reblock{{2, 2}, {4, 4}}, {g.conv(x, 4)}, {ragged(8), across(8), 16});
  return g.with_sink("det", MapOutput{}, g.apply(Function::kSigmoid, x));
}

Graph recogniser(float sharpness = 12) {
  TestGraph g;
  TensorId x = g.relu(g.conv(g.picture(ragged(16), {kLineHeight}, true), 16, same({3, 3}, {2, 2})));
  x = g.combine(Function::kMul, x, g.gate(x, 4));
  x = g.conv(x, 48, {{3, 8}, {4, 8}});
  x = g.add(Attention{2, 8, 0.3F}, {x}, g.tensor(x).with_channels(16));
  return g.with_sink("rec", ArgMax{}, g.with(Function::kMul, g.conv(x, kClasses), {sharpness}));
}

// Random layers, then each kind that looks along a line: a gate, a window and attention.
Graph random_recogniser(std::mt19937& random) {
  TestGraph g;
  TensorId x = g.conv(g.picture(ragged(16), {kLineHeight}, true), 8, same({3, 3}, {4, 4}));
  x = add_random_layers(g, x, 5, random).back();
  x = g.combine(Function::kMul, x, g.gate(x, 4));
  const auto rows = static_cast<int>(g.tensor(x).rows.count);
  const auto columns = static_cast<int>(g.tensor(x).columns.count);
  x = g.conv(x, 24, {{3, columns}, {ceil_div(rows, 4), columns}, {1, 1}, {1, 0}});
  const TensorId context = g.add(Attention{1, 8, 0.3F}, {x}, g.tensor(x).with_channels(8));
  return g.with_sink("rec", ArgMax{}, g.conv(g.concat({x, context}), kClasses));
}

// Its map shows what it sampled: each block of 2 x 2 holds its first pixel's red, green and blue.
Graph colour_meter() {
  TestGraph g;
  const TensorId picture = g.picture(ragged(32), across(32), false);
  const Conv reverse_channels{{{1, 1}, {2, 2}}, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0}, {0, 0, 0, 0}};
  const TensorId colours = g.add(reverse_channels, {picture}, {ragged(16), across(16), 4});
  const TensorId map = g.add(Reblock{{2, 2}, {4, 4}}, {colours}, {ragged(8), across(8), 16});
  Graph graph = g.with_sink("det", MapOutput{}, map);
  graph.nodes[0].operation = SampleImage{true, {1 / 255.0F, 1 / 255.0F, 1 / 255.0F}};
  return graph;
}

TextSettings numbered_classes() {
  TextSettings text{{""}, 0.3F, 0.6F, 1.5F, 1};
  for (int i = 1; i < kClasses; ++i) text.characters.push_back(formatted("<{}>", i));
  return text;
}

std::vector<uint8_t> ocr_plan(const Graph& det, const Graph& rec, const Target& target) {
  return Compilation({det, rec}, numbered_classes(), {.targets = {target}, .fallback = false})
      .plan();
}

std::vector<uint8_t> noise(size_t size, std::minstd_rand& random) {
  std::vector<uint8_t> bytes(size);
  std::ranges::generate(bytes, [&] { return random() % 256; });
  return bytes;
}

Probe upright_noise(int width, int height, Pair cell, bool line, std::minstd_rand& random) {
  return {line ? width / cell[0] : height / cell[1],
          line ? 1 : width / cell[0],
          {},
          noise(size_t{3} * width * height, random),
          whole_picture(width, height, 3 * width, fb::PixelFormat::Rgb8)};
}

ocrc_image image_of(const Probe& probe) {
  return {sizeof(ocrc_image), probe.sample.picture_width(), probe.sample.picture_height(), 0,
          OCRC_PIXELS_RGB8,   probe.picture.data(),         probe.picture.size()};
}

Result recognise(const Engine& engine, const std::vector<ocrc_image>& crops,
                 const ocrc_read_options* options = nullptr) {
  ocrc_result* result = nullptr;
  REQUIRE(ocrc_recognize(engine.get(), crops.data(), crops.size(), options, &result) == OCRC_OK);
  return {result, ocrc_result_destroy};
}

// CTC's collapse of what the interpreter gives.
std::pair<std::string, float> expected_line(const Graph& graph, const Probe& probe) {
  const Results results = interpret(graph, probe);
  const std::vector<float>& classes = results.ports[0];
  std::string text;
  float sum = 0;
  for (size_t step = 0; step < classes.size(); ++step) {
    if (classes[step] == 0 || (step > 0 && classes[step] == classes[step - 1])) continue;
    text += formatted("<{}>", classes[step]);
    sum += results.ports[1][2 * step];
  }
  return {text, sum / static_cast<float>(std::ranges::count(text, '<'))};
}

std::vector<std::pair<std::string, float>> characters_of(const Result& result, uint32_t line) {
  std::vector<std::pair<std::string, float>> found;
  while (const ocrc_span* span = ocrc_result_character(result.get(), line, found.size())) {
    found.emplace_back(span->text, span->score);
  }
  return found;
}

// The engine's own known-answer test holds each network to the interpreter.
void check_ragged_batches(unsigned seed, const Target& target) {
  std::mt19937 random(seed);
  const Engine engine(ocr_plan(colour_meter(), random_recogniser(random), target));
  CAPTURE(seed, target.name, engine.steps(), ocrc_error_message());
  REQUIRE(engine.status() == OCRC_OK);
  const ocrc_read_options options = {.struct_size = sizeof(options), .flags = OCRC_READ_WORDS};
  std::minstd_rand pixels(seed);
  for (int batch = 0; batch < 6; ++batch) {
    std::vector<Probe> lines(2 + random() % 12);
    std::vector<ocrc_image> crops;
    for (Probe& line : lines) {
      const auto width = static_cast<int>(kLineHeight + random() % (8U << random() % 6));
      line = upright_noise(width, kLineHeight, {16, kLineHeight}, true, pixels);
      crops.push_back(image_of(line));
    }
    const Result together = recognise(engine, crops, &options);
    for (uint32_t i = 0; i < crops.size(); ++i) {
      CAPTURE(batch, i, crops[i].width);
      const auto alone = characters_of(recognise(engine, {crops[i]}, &options), 0);
      REQUIRE_FALSE(alone.empty());
      REQUIRE((characters_of(together, i) == alone));
    }
  }
}

}  // namespace

TEST_CASE("the detector's map, fused and alone", "[ocr]") {
  std::minstd_rand random;
  for (const Target& target : test_targets()) {
    for (const bool fusable : {true, false}) {
      const Graph graph = detector(fusable);
      const Engine engine(ocr_plan(graph, recogniser(), target));
      CAPTURE(target.name, engine.steps(), ocrc_error_message());
      REQUIRE(engine.status() == OCRC_OK);
      const Probe probe = upright_noise(96, 224, {32, 32}, false, random);
      const ocrc_image image = image_of(probe);
      std::vector<uint8_t> map(size_t{96} * 224);
      REQUIRE(ocrc_detect_map(engine.get(), &image, map.data(), map.size()) == OCRC_OK);
      CHECK(relative_error({map.begin(), map.end()}, interpret(graph, probe).ports[0]) < 5e-3);
    }
  }
}

TEST_CASE("each line of a batch gives the interpreter's classes", "[ocr]") {
  const Graph graph = recogniser();
  std::minstd_rand random;
  std::vector<Probe> lines;
  std::vector<ocrc_image> crops;
  for (const int granules : {1, 15, 3, 7, 1}) {
    lines.push_back(upright_noise(16 * granules, kLineHeight, {16, kLineHeight}, true, random));
  }
  std::ranges::transform(lines, std::back_inserter(crops), image_of);

  for (const Target& target : test_targets()) {
    const Engine engine(ocr_plan(detector(true), graph, target));
    CAPTURE(target.name, engine.steps(), ocrc_error_message());
    REQUIRE(engine.status() == OCRC_OK);
    const Result batch = recognise(engine, crops);
    for (uint32_t i = 0; i < lines.size(); ++i) {
      const ocrc_line& line = *ocrc_result_line(batch.get(), i);
      const auto [text, score] = expected_line(graph, lines[i]);
      CHECK(line.text == text);
      CHECK(relative_error({line.score}, {score}) < 10 * tolerance(target));
    }
  }
}

TEST_CASE("a line gives the same bits alone and in random ragged batches", "[ocr]") {
  unsigned seed = 0;
  for (const Target& target : test_targets()) check_ragged_batches(++seed, target);
}

TEST_CASE("ragged batches on many more random networks", "[.many]") {
  const std::vector<Target> targets = test_targets();
  for (unsigned seed = 100; seed < 130; ++seed) {
    check_ragged_batches(seed, targets[seed % targets.size()]);
  }
}

// A denied class gives way to its substitute wherever that is likely enough, as it is here.
TEST_CASE("the best allowed class is the interpreter's", "[ocr]") {
  const Graph graph = recogniser(1);
  std::minstd_rand random;
  Probe line = upright_noise(16, kLineHeight, {16, kLineHeight}, true, random);
  const ocrc_image crop = image_of(line);
  const std::vector<float> seen = interpret(graph, line).ports[0];
  for (const Target& target : test_targets()) {
    const Engine engine(ocr_plan(detector(true), graph, target));
    CAPTURE(target.name, ocrc_error_message());
    REQUIRE(engine.status() == OCRC_OK);
    // Each list ends with the last class, whose group is partly padding.
    for (const int every : {3, 37, 250, kClasses}) {
      std::string allow;
      line.allowed.assign(ceil_div(kClasses, 32), 0);
      for (int i = kClasses - 1; i > 0; i -= every) {
        if (std::ranges::count(seen, i) != 0) continue;
        allow += formatted("<{}>", i);
        line.allowed[i / 32] |= 1U << i % 32;
      }
      const Results expected = interpret(graph, line);
      const ocrc_read_options options = {
          .struct_size = sizeof(options), .flags = OCRC_READ_WORDS, .allow = allow.c_str()};
      const Result result = recognise(engine, {crop}, &options);
      const ocrc_span* first = ocrc_result_character(result.get(), 0, 0);
      CAPTURE(every, expected.ports[2], expected.ports[3]);
      REQUIRE(first != nullptr);
      CHECK(first->text == formatted("<{}>", expected.ports[2][0]));
    }
  }
}

TEST_CASE("YUV becomes the RGB that the standards give", "[ocr]") {
  using Triple = std::array<uint8_t, 3>;
  constexpr uint32_t kBarWidth = 8;
  // Colour bars at 75%, where no clamping hides a wrong factor, then white and black.
  constexpr std::array<Triple, 5> kRgb = {
      {{191, 0, 0}, {0, 191, 0}, {0, 0, 191}, {255, 255, 255}, {0, 0, 0}}};
  // In the order of ocrc_yuv_encoding. Video range's last two lie beyond white and black.
  constexpr std::array<Triple, 5> kYuv[] = {
      {{{57, 96, 224}, {112, 65, 48}, {22, 224, 112}, {255, 128, 128}, {0, 128, 128}}},
      {{{65, 100, 212}, {112, 72, 58}, {35, 212, 114}, {250, 128, 128}, {3, 128, 128}}},
      {{{41, 106, 224}, {137, 54, 41}, {14, 224, 119}, {255, 128, 128}, {0, 128, 128}}},
      {{{51, 109, 212}, {133, 63, 52}, {28, 212, 120}, {250, 128, 128}, {3, 128, 128}}}};
  const Engine engine(ocr_plan(colour_meter(), recogniser(), exact_target()));
  INFO(ocrc_error_message());
  REQUIRE(engine.status() == OCRC_OK);
  const auto check_colour = [&](const ocrc_image& image, uint32_t x, uint32_t y,
                                std::array<double, 3> expected, double rounding) {
    std::vector<uint8_t> map(size_t{image.width} * image.height);
    REQUIRE(ocrc_detect_map(engine.get(), &image, map.data(), map.size()) == OCRC_OK);
    const uint8_t* block = &map[y * image.width + x];
    const Triple rgb = {block[0], block[1], block[image.width]};
    CAPTURE(x, y, rgb, expected);
    for (size_t i = 0; i < rgb.size(); ++i) CHECK(std::abs(rgb[i] - expected[i]) <= rounding);
  };

  for (const FrameLayout& layout : kFrameLayouts) {
    for (size_t encoding = 0; encoding < std::size(kYuv); ++encoding) {
      CAPTURE(layout.name, encoding);
      const CameraFrame bars(5 * kBarWidth - 1, 7, layout,
                             [&](uint32_t x, uint32_t) { return kYuv[encoding][x / kBarWidth]; });
      ocrc_image image = bars.image();
      image.encoding = static_cast<ocrc_yuv_encoding>(encoding);
      for (uint32_t bar = 0; bar < kRgb.size(); ++bar) {
        const auto [red, green, blue] = kRgb[bar];
        check_colour(image, bar * kBarWidth + 4, 2, {1.0 * red, 1.0 * green, 1.0 * blue}, 1);
      }
    }
    // A chroma sample stands in the middle of its block: half a pixel past the block's first.
    const CameraFrame ramps(13, 11, layout, [](uint32_t x, uint32_t y) {
      return Triple{120, static_cast<uint8_t>(100 + 8 * x), static_cast<uint8_t>(90 + 10 * y)};
    });
    const double u = 100 + 8 * (6 - 0.5) - 128;
    const double v = 90 + 10 * (8 - 0.5) - 128;
    check_colour(ramps.image(), 6, 8,
                 {120 + 1.402 * v, 120 - 0.3441 * u - 0.7141 * v, 120 + 1.772 * u}, 0.51);
  }
}

// The C interface chooses samples itself, so these go in as a plan's known-answer test, which in
// FP32 allows 1% on noise: a tap from the wrong place is off by far more.
TEST_CASE("sampling: every pixel format, turned, filtered and past the edge", "[ocr]") {
  using enum fb::PixelFormat;

  TestGraph g;
  std::vector graphs{detector(true),
                     g.with_sink("rec", ArgMax{},
                                 g.conv(g.picture(ragged(16), {kLineHeight}, true), kClasses,
                                        {{8, kLineHeight}, {8, kLineHeight}}))};
  for (Graph& graph : graphs) optimise(graph);

  std::minstd_rand random;
  std::vector<Probe> probes;
  for (const fb::PixelFormat format : {Grey8, Rgb8, Bgr8, Rgba8, Bgra8, Nv12, Nv21, I420}) {
    const auto turn = static_cast<uint32_t>(format);
    probes.push_back(
        {1 + static_cast<int>(turn % 2),
         1,
         {},
         noise(size_t{23} * 127 + 1 + 2 * 16 * 12, random),
         fb::Sample(1, 31, 23, 127, format, 13 + 4 * (turn % 5), 1 + turn % 3, 1 + turn % 2, 4.3F,
                    -1.2F, 1.4F, 0.3F, -0.3F, 1.5F, static_cast<fb::YuvEncoding>(turn % 4), 0)});
  }
  const Target target = exact_target();
  PlanContents contents{
      {},
      numbered_classes(),
      {known_answers(graphs[0], self_test_probes(graphs[0])), known_answers(graphs[1], probes)},
      {{target, {lower(graphs[0], target), lower(graphs[1], target)}}}};
  const ocrc_status status = Engine(write_plan(contents)).status();
  INFO(ocrc_error_message());
  CHECK(status == OCRC_OK);

  contents.answers[1].probes[2].sample = probes[1].sample;
  CHECK(Engine(write_plan(contents)).status() == OCRC_UNSUPPORTED);
  contents.answers[1].probes.back().picture.pop_back();  // the last byte of V
  CHECK(Engine(write_plan(contents)).status() == OCRC_BAD_PLAN);
}

}  // namespace ocrc::test
