// Pages in a script that the toy kernels read exactly. A line is a band whose lower half is black
// and whose upper half is a row of square blocks, each with a grey level that names a letter from
// 'a' to 'h' (which reads as a three-byte character), the gap between two letters, or a space.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ocrc.h"

namespace ocrc::test {

class ToyPage {
 public:
  static constexpr uint32_t kLineHeight = 24;

  ToyPage(uint32_t width, uint32_t height)
      : width_(width), height_(height), pixels_(size_t{width} * height, 255) {}

  // Nothing but one line, from edge to edge.
  static ToyPage crop(std::string_view text) {
    return ToyPage(width_of(text), kLineHeight).write(0, 0, text);
  }
  static uint32_t width_of(std::string_view text) {
    return static_cast<uint32_t>(levels_of(text).size()) * kLineHeight;
  }

  ToyPage& write(uint32_t left, uint32_t top, std::string_view text, bool upside_down = false) {
    const std::vector<uint8_t> levels = levels_of(text);
    const uint32_t width = width_of(text);
    for (uint32_t y = 0; y < kLineHeight; ++y) {
      for (uint32_t x = 0; x < width; ++x) {
        at(left + (upside_down ? width - 1 - x : x),
           top + (upside_down ? kLineHeight - 1 - y : y)) =
            y < kLineHeight / 2 ? levels[x / kLineHeight] : 0;
      }
    }
    return *this;
  }

  [[nodiscard]] ToyPage turned_clockwise() const {
    ToyPage turned(height_, width_);
    for (uint32_t y = 0; y < height_; ++y) {
      for (uint32_t x = 0; x < width_; ++x) turned.at(height_ - 1 - y, x) = pixels_[y * width_ + x];
    }
    return turned;
  }

  [[nodiscard]] ocrc_image image() const {
    return {sizeof(ocrc_image), width_,         height_,       0,
            OCRC_PIXELS_GREY8,  pixels_.data(), pixels_.size()};
  }

 private:
  static std::vector<uint8_t> levels_of(std::string_view text) {
    const auto level = [](int code) { return static_cast<uint8_t>(code * 16 + 8); };
    constexpr int kGap = 11;
    constexpr int kSpace = 12;
    std::vector<uint8_t> levels;
    for (size_t i = 0; i < text.size(); ++i) {
      if (i != 0 && text[i] != ' ' && text[i - 1] != ' ') levels.push_back(level(kGap));
      levels.push_back(level(text[i] == ' ' ? kSpace : text[i] - 'a' + 1));
    }
    return levels;
  }

  uint8_t& at(uint32_t x, uint32_t y) { return pixels_.at(size_t{y} * width_ + x); }

  uint32_t width_;
  uint32_t height_;
  std::vector<uint8_t> pixels_;
};

}  // namespace ocrc::test
