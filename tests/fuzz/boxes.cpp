// Any map gives the regions that a flood fill does, and finite boxes.
#include "runtime/ocr/boxes.h"

#include <fuzzer/FuzzedDataProvider.h>

#include <vector>

#include "runtime/plan/layout.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/runtime/flood_fill.h"

namespace ocrc::runtime {
namespace {

using fuzz::require;

constexpr uint32_t kMostSide = 160;

// Slanted bars, since single bytes seldom make a box; a bar may be one pixel.
std::vector<uint8_t> draw(FuzzedDataProvider& input, const ProbabilityMap& map) {
  std::vector<uint8_t> values(map.stride * (map.height - 1) + map.width);
  while (input.remaining_bytes() != 0) {
    const auto next = [&](uint32_t most) { return input.ConsumeIntegralInRange(0U, most); };
    const uint32_t left = next(map.width - 1);
    const uint32_t top = next(map.height - 1);
    const uint32_t width = 1 + next(map.width - 1);
    const uint32_t bottom = top + next(map.height - 1 - top);
    const uint32_t slant = next(32);
    const uint32_t value = next(255);
    for (uint32_t y = top; y <= bottom; ++y) {
      const uint32_t begin = (left + (y - top) * slant / 4) % map.width;
      std::fill_n(&values[y * map.stride + begin], std::min(width, map.width - begin), value);
    }
  }
  return values;
}

void find_boxes(FuzzedDataProvider input) {
  ProbabilityMap map;
  map.width = input.ConsumeIntegralInRange(1U, kMostSide);
  map.height = input.ConsumeIntegralInRange(1U, kMostSide / 4);
  map.stride = map.width + input.ConsumeIntegralInRange(0U, 16U);
  const auto up_to = [&](float most) { return most * input.ConsumeIntegral<uint8_t>() / 255; };
  const BoxSettings settings{up_to(1), up_to(1), up_to(kMaxUnclipRatio)};
  const std::vector<uint8_t> values = draw(input, map);
  map.values = values.data();
  require(test::regions_match_flood_fill(map, static_cast<uint8_t>(settings.pixel_threshold * 255)),
          "regions are those of a flood fill");

  Vector<ScoredBox> boxes;
  Vector<Segment> segments;
  require(BoxFinder().find(map, settings, boxes, segments) == OCRC_OK, "boxes are found");
  for (const ScoredBox& box : boxes) {
    require(box.score >= settings.box_threshold && box.score <= 1, "a score is in range");
    require(std::isfinite(box.aspect()) && box.aspect() > 0, "a box has a finite area");
  }
}

}  // namespace
}  // namespace ocrc::runtime

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ocrc::runtime::find_boxes({data, size});
  return 0;
}
