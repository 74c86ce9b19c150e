// What a picture's ink adds to its lines: how bold they are, and bullets that were not read.
#include <array>

#include "sdk/document/draft.h"

namespace ocrc::sdk::layout {
namespace {

constexpr int kSamples = 1600;
constexpr float kGolden = 0.618034F;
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
  float down = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    // Samples in rows would hit or miss all the level strokes at once.
    const float along = (static_cast<float>(sample) + 0.5F) / kSamples;
    down += down + kGolden < 1 ? kGolden : kGolden - 1;
    const float x = box[0].x + along * (box[1].x - box[0].x) + down * (box[3].x - box[0].x);
    const float y = box[0].y + along * (box[1].y - box[0].y) + down * (box[3].y - box[0].y);
    const int value = grey.at(x, y);
    ++counts[value];
    edges += std::abs(grey.at(x + step, y) - value) + std::abs(grey.at(x, y + step) - value);
  }
  const auto percentile = [&](int percent) {
    int value = 0;
    for (int left = kSamples * percent / 100; (left -= counts[value]) > 0;) ++value;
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

// One small spot, with nothing else near it.
std::optional<float> bullet_before(const ocrc_image& image, const Quad& box, float size) {
  constexpr int kPerSize = 12;  // samples
  constexpr int kColumns = 5 * kPerSize;
  constexpr int kMiddle = kPerSize / 2;
  constexpr int kRows = 2 * kMiddle + 1;
  const GreyView grey(image);
  const TextFrame frame(angle_of(box));
  const float step = size / kPerSize;
  const ocrc_point start{(box[0].x + box[3].x) / 2, (box[0].y + box[3].y) / 2};
  const auto at = [&](int column, int row) {
    const ocrc_point offset = frame.to_picture(
        {-step * static_cast<float>(column), step * static_cast<float>(row - kMiddle)});
    return grey.at(start.x + offset.x, start.y + offset.y);
  };
  const int paper = at(0, 0);
  int first = kColumns, last = -1, top = kRows, bottom = -1, inked = 0;
  for (int column = 0; column < kColumns && (last < 0 || column < last + kPerSize / 2); ++column) {
    for (int row = 0; row < kRows; ++row) {
      if (std::abs(at(column, row) - paper) < 2 * kLeastContrast) continue;
      if (last >= 0 && column > last + 1) return std::nullopt;
      first = std::min(first, column);
      last = column;
      top = std::min(top, row);
      bottom = std::max(bottom, row);
      ++inked;
    }
  }
  const int width = last - first + 1;
  const int height = bottom - top + 1;
  const bool is_spot = first > 1 && last < kColumns - kPerSize / 2 && top > 0 &&
                       bottom < kRows - 1 && std::min(width, height) >= 3 &&
                       std::max(width, height) <= 11 && std::abs(width - height) <= 2 &&
                       std::abs(top + bottom + 1 - kRows) <= 4 && 3 * inked >= width * height;
  return is_spot ? std::optional(step * static_cast<float>(last)) : std::nullopt;
}

}  // namespace ocrc::sdk::layout
