// How thick a line's strokes are, which tells bold print in a picture.
#include <array>

#include "sdk/document/draft.h"

namespace ocrc::sdk::layout {
namespace {

constexpr int kTracks = 8;            // along the line, one below another
constexpr int kSamples = 160;         // on each
constexpr float kStepsInHeight = 40;  // the finest that strokes are looked at
constexpr int kLeastContrast = 40;

// Green stands for grey, and is the second byte in either order of colours.
class GreyView {
 public:
  explicit GreyView(const ocrc_image& image) : image_(image) {
    const bool has_three = image.format == OCRC_PIXELS_RGB8 || image.format == OCRC_PIXELS_BGR8;
    const bool has_four = image.format == OCRC_PIXELS_RGBA8 || image.format == OCRC_PIXELS_BGRA8;
    step_ = has_four ? 4 : has_three ? 3 : 1;
    stride_ = image.stride != 0 ? image.stride : step_ * image.width;
  }

  uint8_t at(float x, float y) const {
    const auto within = [](float value, uint32_t size) {
      return static_cast<size_t>(std::min(std::max(0.0F, value), static_cast<float>(size - 1)));
    };
    return image_.pixels[within(y, image_.height) * stride_ + within(x, image_.width) * step_ +
                         (step_ > 1 ? 1 : 0)];
  }

 private:
  const ocrc_image& image_;
  size_t step_;
  size_t stride_;
};

}  // namespace

// A stroke's width is twice its area over its perimeter. Blur changes neither sum.
float stroke_width(const ocrc_image& image, const Quad& box) {
  const GreyView grey(image);
  const float step = std::max(1.0F, std::floor(height_of(box) / kStepsInHeight));
  std::array<int, 256> counts{};
  int edges = 0;
  for (int track = 0; track < kTracks; ++track) {
    const float down = (static_cast<float>(track) + 0.5F) / kTracks;
    for (int sample = 0; sample < kSamples; ++sample) {
      const float along = (static_cast<float>(sample) + down) / kSamples;
      const float x = box[0].x + along * (box[1].x - box[0].x) + down * (box[3].x - box[0].x);
      const float y = box[0].y + along * (box[1].y - box[0].y) + down * (box[3].y - box[0].y);
      const int value = grey.at(x, y);
      ++counts[value];
      edges += std::abs(grey.at(x + step, y) - value) + std::abs(grey.at(x, y + step) - value);
    }
  }
  const auto percentile = [&](int percent) {
    int value = 0;
    for (int left = kTracks * kSamples * percent / 100; (left -= counts[value]) > 0;) ++value;
    return value;
  };
  const int middle = percentile(50);
  const bool is_dark_on_light = middle - percentile(2) > percentile(98) - middle;
  const int paper = percentile(is_dark_on_light ? 70 : 30);
  if (std::abs(percentile(is_dark_on_light ? 2 : 98) - paper) < kLeastContrast || edges == 0) {
    return 0;
  }
  int ink = 0;
  for (int value = 0; value < 256; ++value) {
    ink += counts[value] * std::max(0, is_dark_on_light ? paper - value : value - paper);
  }
  return 2 * step * static_cast<float>(ink) / static_cast<float>(edges);
}

}  // namespace ocrc::sdk::layout
