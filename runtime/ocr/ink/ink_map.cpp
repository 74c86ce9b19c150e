#include "runtime/ocr/ink/ink_map.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/parallel.h"

namespace ocrc::runtime {
namespace {

// Loops over so many bytes in local arrays become vector instructions on any compiler.
constexpr uint32_t kLanes = 16;
constexpr uint64_t kBytesForAThread = 2 * kMebibyte;
constexpr float kUsualContrast = 160;
constexpr float kLeastContrast = 40;
constexpr size_t kSampledLines = 128;
constexpr int kSamplesInLine = 48;

// Sets each of `to` to combine(itself, the same of `from`). Both have room for whole vectors.
template <typename Combine>
void combine_rows(uint8_t* to, const uint8_t* from, size_t count, Combine combine) {
  for (size_t at = 0; at < count; at += kLanes) {
    uint8_t own[kLanes];
    uint8_t other[kLanes];
    std::memcpy(own, to + at, kLanes);
    std::memcpy(other, from + at, kLanes);
    for (uint32_t i = 0; i < kLanes; ++i) own[i] = combine(own[i], other[i]);
    std::memcpy(to + at, own, kLanes);
  }
}

constexpr auto kLighter = [](uint8_t a, uint8_t b) { return a > b ? a : b; };
constexpr auto kDarker = [](uint8_t a, uint8_t b) { return a < b ? a : b; };
constexpr auto kDepth = [](uint8_t level, uint8_t paper) {
  return static_cast<uint8_t>(kLighter(paper, level) - level);
};

uint8_t mean_of(uint8_t a, uint8_t b) { return static_cast<uint8_t>((a + b + 1) / 2); }

void find_lightest(const uint8_t* pixels, size_t stride, uint8_t* lightest) {
  for (size_t at = 0; at < stride; at += kLanes) {
    uint8_t most[kLanes] = {};
    for (uint32_t y = 0; y < InkMap::kPatch; ++y)
      combine_rows(most, pixels + y * stride + at, kLanes, kLighter);
    for (uint32_t i = 0; i < kLanes; i += InkMap::kPatch) {
      uint8_t level = 0;
      for (uint32_t x = 0; x < InkMap::kPatch; ++x) level = kLighter(level, most[i + x]);
      *lightest++ = level;
    }
  }
}

// Takes the mean of the low bytes of two words, which lie a pixel of the map apart. Gives how many
// it has made: the last are left, since whole vectors would reach past the row.
template <typename Word>
uint32_t thin_vectors(const uint8_t* one, const uint8_t* other, uint32_t width, uint8_t* to) {
  uint32_t x = 0;
  for (; x + kLanes < width; x += kLanes) {
    Word words[2][kLanes];
    uint8_t means[kLanes];
    std::memcpy(words[0], one + x * sizeof(Word), sizeof(words[0]));
    std::memcpy(words[1], other + x * sizeof(Word), sizeof(words[1]));
    for (size_t i = 0; i < kLanes; ++i)
      means[i] = mean_of(static_cast<uint8_t>(words[0][i]), static_cast<uint8_t>(words[1][i]));
    std::memcpy(to + x, means, kLanes);
  }
  return x;
}

}  // namespace

// Green stands for grey.
const uint8_t* InkMap::source_of(uint32_t x, uint32_t y) const {
  return plane_.at(x * step_, y * step_) + (plane_.pixel_bytes >= 3 ? 1 : 0);
}

// Where pixels are thinned, a diagonal meets every row and column.
size_t InkMap::diagonal() const { return step_ / 2 * (plane_.stride + plane_.pixel_stride); }

void InkMap::scan_rows(uint32_t patch_row, bool is_light) {
  const size_t jump = step_ * plane_.pixel_stride;
  const uint32_t width = width_;
  uint8_t* const first = &pixels_[size_t{patch_row} * kPatch * stride_];
  for (uint32_t i = 0; i < kPatch; ++i) {
    const uint8_t* one = source_of(0, std::min(patch_row * kPatch + i, height_ - 1));
    const uint8_t* other = one + diagonal();
    uint8_t* to = first + i * stride_;
    if (jump == 1) std::memcpy(to, one, width);
    uint32_t x = jump == 1   ? width
                 : jump == 2 ? thin_vectors<uint16_t>(one, other, width, to)
                 : jump == 4 ? thin_vectors<uint32_t>(one, other, width, to)
                             : 0;
    for (; one == other && x < width; ++x) to[x] = one[x * jump];
    for (; x < width; ++x) to[x] = mean_of(one[x * jump], other[x * jump]);
    std::fill(to + width, to + stride_, to[width - 1]);
  }
  if (is_light) {
    combine_rows(first, first, kPatch * stride_,
                 [](uint8_t level, uint8_t) { return static_cast<uint8_t>(~level); });
  }
  find_lightest(first, stride_, &lightest_[size_t{patch_row} * columns_]);
}

Status InkMap::find_depths(bool is_light) {
  const auto threads = static_cast<size_t>(std::clamp<uint64_t>(
      plane_.row_bytes() * plane_.height / kBytesForAThread, 1, most_threads_));
  OCRC_TRY(run_in_parallel(threads, [&](size_t part) {
    for (size_t row = rows_ * part / threads; row < rows_ * (part + 1) / threads; ++row) {
      scan_rows(static_cast<uint32_t>(row), is_light);
    }
    return OCRC_OK;
  }));
  close_over_strokes();
  for (size_t row = 0; row < rows_; ++row) {
    for (size_t column = 0; column < columns_; ++column) {
      std::memset(&paper_row_[column * kPatch], lightest_[row * columns_ + column], kPatch);
    }
    for (size_t y = row * kPatch; y < (row + 1) * kPatch; ++y) {
      combine_rows(&pixels_[y * stride_], paper_row_.data(), stride_, kDepth);
    }
  }
  return OCRC_OK;
}

Status InkMap::scan(const Picture& picture, float scale, uint32_t most_threads) {
  plane_ = picture.planes[0];
  most_threads_ = most_threads;
  step_ = std::clamp(static_cast<uint32_t>(1 / scale), 1U, std::min(picture.width, picture.height));
  width_ = picture.width / step_;
  height_ = picture.height / step_;
  stride_ = round_up(width_, kLanes);
  columns_ = static_cast<uint32_t>(stride_ / kPatch);
  rows_ = ceil_div(height_, kPatch);
  OCRC_TRY(pixels_.resize(stride_ * rows_ * kPatch));
  OCRC_TRY(lightest_.resize(size_t{columns_} * rows_ + size_t{2} * kLanes));
  OCRC_TRY(solids_.resize(lightest_.size()));
  OCRC_TRY(paper_row_.resize(stride_));
  return find_depths(false);
}

// A box's edges lie on paper, and its middle crosses ink.
bool InkMap::sample_text(Span<const Line> lines, float& paper) {
  const auto level = [&](Point point) -> float {
    const uint8_t* source =
        source_of(clipped(point.x / step(), width_ - 1), clipped(point.y / step(), height_ - 1));
    return mean_of(source[0], source[diagonal()]);
  };
  float weight = 1e-3F;
  float darker = 0;
  contrast_ = weight * kUsualContrast;
  paper = weight * level({});
  for (size_t index = 0; index < lines.size(); index += lines.size() / kSampledLines + 1) {
    const Line& line = lines[index];
    float edges = 0;
    float middle = 0;
    Interval levels;
    for (int i = 0; i < kSamplesInLine; ++i) {
      const Rib rib = line.rib_at((static_cast<float>(i) + 0.5F) / kSamplesInLine);
      const float inside = level(between(rib.top, rib.bottom, 0.5F));
      edges += level(i % 2 == 0 ? rib.top : rib.bottom) / kSamplesInLine;
      middle += inside / kSamplesInLine;
      levels.include(inside);
    }
    const float length = line.aspect();
    weight += length;
    darker += edges > middle ? length : -length;
    contrast_ += length * levels.size();
    paper += length * (edges > middle ? levels.high : levels.low);
  }
  contrast_ = std::max(contrast_ / weight, kLeastContrast);
  paper /= weight;
  return lines.empty() ? paper < kUsualContrast / 2 : darker < 0;
}

// Strokes up to three patches wide are papered over. Then what is still dark grows by a patch, so
// that its edge does not look like a stroke.
void InkMap::close_over_strokes() {
  const size_t count = size_t{columns_} * rows_;
  const auto spread = [&](auto choose) {
    for (const size_t distance : {size_t{1}, size_t{columns_}}) {
      if (distance >= count) continue;
      std::copy(lightest_.begin(), lightest_.end(), solids_.begin());
      std::copy_n(&solids_[count - distance], std::min<size_t>(distance, kLanes), &solids_[count]);
      combine_rows(lightest_.data(), &solids_[distance], count - distance, choose);
      combine_rows(&lightest_[distance], solids_.data(), count - distance, choose);
    }
  };
  std::fill(&lightest_[count], lightest_.end(), lightest_[count - 1]);
  spread(kLighter);
  spread(kDarker);
  spread(kDarker);
}

Status InkMap::measure(Span<const Line> lines) {
  float paper = 0;
  if (sample_text(lines, paper)) {
    paper = 255 - paper;
    OCRC_TRY(find_depths(true));
  }
  std::fill(solids_.begin(), solids_.end(), static_cast<uint8_t>(paper));
  combine_rows(solids_.data(), lightest_.data(), size_t{columns_} * rows_,
               [](uint8_t page, uint8_t own) { return kDepth(own, page); });
  return OCRC_OK;
}

}  // namespace ocrc::runtime
