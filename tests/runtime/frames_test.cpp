// Pages in frames, which a device reads with no copy by the host.
#include <ocrc.hpp>

#include "tests/layer/simulated_device.h"
#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/faulty_driver.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

// A grey page whose last pixel is the frame's last byte.
struct FramedPage {
  FramedPage(const TestEngine& engine, const ToyPage& page, size_t offset = 0, uint32_t gap = 0)
      : image(page.image()),
        frame(engine.get(), offset + size_t{image.width + gap} * image.height - gap) {
    std::fill_n(frame.data(), frame.size(), 0);
    image.stride = image.width + gap;
    image.pixels = frame.data() + offset;
    image.pixels_size = frame.size() - offset;
    draw(page);
  }

  void draw(const ToyPage& page) const {
    uint8_t* row = frame.data() + (image.pixels - frame.data());
    for (size_t y = 0; y < image.height; ++y)
      std::copy_n(page.image().pixels + y * image.width, image.width, row + y * image.stride);
  }

  ocrc_image image;
  Frame frame;
};

TEST_CASE("a page in a frame reads as it does elsewhere, in every kind of memory") {
  const std::string memory = GENERATE("mali", "non-coherent", "discrete", "discrete-non-coherent");
  CAPTURE(memory);
  const SimulatedDevice device({{"MEMORY", memory}});
  const TestEngine engine(ocr_plan());
  const ToyPage first = ToyPage(701, 200).write(9, 9, "abc").write(629, 176, "fe");
  const ToyPage second = ToyPage(701, 200).write(300, 100, "bead");
  for (const auto& [offset, gap] : {std::pair(0, 0), {1, 0}, {777, 13}}) {
    CAPTURE(offset, gap);
    const FramedPage one(engine, first, offset, gap);
    const FramedPage other(engine, second, offset, gap);
    CHECK(engine.read(one.image).texts() == Texts{"abc", "fe"});
    CHECK(collect(engine.submit(other.image)).texts() == Texts{"bead"});
    const ocrc_region corner = {401, 30, 300, 170};
    CHECK(engine.read(one.image, {.regions = &corner, .region_count = 1}).texts() == Texts{"fe"});
    one.draw(second);
    CHECK(engine.read(one.image).texts() == Texts{"bead"});
    CHECK(engine.read(first.image()).texts() == Texts{"abc", "fe"});
    // A strip gets a border, and so is copied.
    CHECK(engine.read(FramedPage(engine, ToyPage::crop("cafe")).image).texts() == Texts{"cafe"});
  }
}

TEST_CASE("a frame serves in place of the picture that the host would fill") {
  const SimulatedDevice device({{"MEMORY", "mali"}});
  const ToyPage page = ToyPage(2000, 2000).write(1500, 1900, "fed");
  const auto memory_for = [&](bool in_frame) {
    const TestEngine engine(ocr_plan());
    const FramedPage framed(engine, page);
    CHECK(engine.read(in_frame ? framed.image : page.image()).texts() == Texts{"fed"});
    return engine.info().gpu_bytes;
  };
  CHECK(memory_for(true) + page.image().pixels_size <= memory_for(false));
}

TEST_CASE("YUV in a frame reads the same, with gaps in its chroma or without") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(700, 200).write(9, 9, "abc").write(628, 176, "fe");
  const uint32_t gap = GENERATE(0, 4);
  const size_t luma = size_t{700} * 200;
  const Frame frame(engine.get(), luma + size_t{700 + gap} * 100);
  std::copy_n(page.image().pixels, luma, frame.data());
  // The toy kernels see Y + U - V, so a gap that was taken for a pair would show.
  uint8_t* row = frame.data() + luma;
  for (int y = 0; y < 100; ++y, row += 700 + gap) {
    std::fill_n(row, 700, 128);
    for (uint32_t i = 0; i < gap; ++i) row[700 + i] = static_cast<uint8_t>(100 * i);
  }
  ocrc_image yuv = image(frame.data(), frame.size(), 700, 200, OCRC_PIXELS_NV12);
  yuv.chroma[0].stride = 700 + gap;
  CHECK(engine.read(yuv).texts() == Texts{"abc", "fe"});
}

TEST_CASE_METHOD(FaultyDriver, "frames are checked, and those that are left go with the engine") {
  CountingAllocator allocator;
  {
    const TestEngine engine(ocr_plan(), {.allocator = allocator.functions()});
    uint8_t* bytes = nullptr;
    check_failure(ocrc_frame_create(engine.get(), 0, &bytes), OCRC_INVALID_ARGUMENT, "0 bytes");
    check_failure(ocrc_frame_create(engine.get(), SIZE_MAX, &bytes), OCRC_TOO_LARGE, "1 GiB");
    check_failure(ocrc_frame_create(nullptr, 1, &bytes), OCRC_INVALID_ARGUMENT, "engine");
    CHECK(bytes == nullptr);

    const uint64_t before = engine.info().gpu_bytes;
    REQUIRE(succeeded(ocrc_frame_create(engine.get(), 5000, &bytes)));
    ocrc_frame_destroy(engine.get(), nullptr);
    ocrc_frame_destroy(engine.get(), bytes + 1);
    CHECK(engine.info().gpu_bytes >= before + 5000);
    ocrc_frame_destroy(engine.get(), bytes);
    CHECK(engine.info().gpu_bytes == before);
    REQUIRE(succeeded(ocrc_frame_create(engine.get(), 5000, &bytes)));
  }
  CHECK(allocator.live == 0);
  CHECK(live_objects() == 0);
}

}  // namespace
}  // namespace ocrc::test
