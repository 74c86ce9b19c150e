// A real page and real models, in every layout of YUV, on memory like Mali's.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <fstream>
#include <iterator>

#include "compiler/pipeline.h"
#include "sdk/engine/handles.h"
#include "sdk/inputs/picture.h"
#include "sdk/models/ocr_files.h"
#include "tests/layer/simulated_device.h"
#include "tests/runtime/camera_frames.h"
#include "tests/sdk/test_models.h"

namespace ocrc::tools {
namespace {

using Yuv = std::array<uint8_t, 3>;

// Blue ink on cream paper, as BT.601 in video range.
Yuv tinted(uint8_t grey) {
  constexpr Yuv kInk = {45, 170, 118};
  constexpr Yuv kPaper = {220, 112, 134};
  Yuv yuv;
  for (size_t i = 0; i < yuv.size(); ++i) {
    yuv[i] = static_cast<uint8_t>(std::lround(std::lerp(kInk[i], kPaper[i], grey / 255.0)));
  }
  return yuv;
}

}  // namespace

TEST_CASE("a camera's frame of the sample page is read without a mistake") {
  const std::vector<uint8_t> plan =
      sdk::prepare_ocr_files(
          {.det = sdk::test_model(sdk::kTinyDet), .rec = sdk::test_model(sdk::kTinyRec)},
          {.targets = {compiler::find_target("mali-g720")}, .fallback = false})
          .plan();
  const test::SimulatedDevice device(test::SimulatedDevice::Settings{{"MEMORY", "mali"}});
  const auto engine = Engine::from_memory(plan.data(), plan.size());
  const sdk::Picture page = sdk::PictureFile(OCRC_SOURCE_DIR "/samples/page.png").decode(0);
  const ocrc_image& grey = page.image();
  std::ifstream file(OCRC_SOURCE_DIR "/samples/page.txt");
  const std::string expected(std::istreambuf_iterator<char>(file), {});

  // The first three are the three formats; the last is Android's, and has the range wrong.
  for (const size_t index : {0, 1, 2, 8}) {
    const test::FrameLayout& layout = test::kFrameLayouts[index];
    CAPTURE(layout.name);
    const test::CameraFrame frame(
        grey.width - 1, grey.height - 1, layout,
        [&](uint32_t x, uint32_t y) { return tinted(grey.pixels[y * grey.stride + x]); });
    ocrc_image image = frame.image();
    if (layout.planes == test::Planes::kInOneBuffer) image.encoding = OCRC_YUV_BT601_VIDEO;
    CHECK(engine.read(image).text() == expected);
  }
}

}  // namespace ocrc::tools
