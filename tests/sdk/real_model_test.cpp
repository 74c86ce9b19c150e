#include <catch2/catch_test_macros.hpp>

#include "compiler/pipeline.h"
#include "sdk/engine/handles.h"
#include "sdk/inputs/picture.h"
#include "sdk/models/ocr_files.h"
#include "tests/sdk/scratch.h"
#include "tests/sdk/test_models.h"

namespace ocrc::sdk {
namespace {

ocrc_image start_of_line(ocrc_image page, uint32_t row, uint32_t width) {
  const size_t offset = size_t{11 + 35 * row} * page.stride + 8;
  page.pixels += offset;
  page.pixels_size -= offset;
  page.width = width;
  page.height = 32;
  return page;
}

}  // namespace

TEST_CASE("a line has the same text and score alone and among lines of other widths") {
  const Scratch scratch;
  const ScopedVariable quick_lavapipe_compiles("GALLIVM_PERF", "nopt");
  const std::vector<uint8_t> plan =
      prepare_ocr_files({.det = test_model(kTinyDet), .rec = test_model(kTinyRec)},
                        {.targets = {compiler::find_target("mali-g720")}, .fallback = false})
          .plan();
  const auto engine = Engine::from_memory(plan.data(), plan.size(), {.flags = OCRC_POISON_MEMORY});
  const Picture page = PictureFile(OCRC_SOURCE_DIR "/samples/page.png").decode(0);
  const std::vector<ocrc_image> lines{
      start_of_line(page.image(), 0, 92), start_of_line(page.image(), 1, 305),
      start_of_line(page.image(), 2, 17), start_of_line(page.image(), 3, 150)};

  const auto batch = engine.recognize(lines.data(), 4);
  CHECK(std::string(batch.lines()[0].text) == "Harbour");
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const auto alone = engine.recognize(&lines[i], 1);
    CHECK(std::string(alone.lines()[0].text) == batch.lines()[i].text);
    CHECK(alone.lines()[0].score == batch.lines()[i].score);
  }
}

}  // namespace ocrc::sdk
