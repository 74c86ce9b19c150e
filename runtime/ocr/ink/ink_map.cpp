#include "runtime/ocr/ink/ink_map.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/parallel.h"
#include "runtime/ocr/byte_vectors.h"

namespace ocrc::runtime {
namespace {

constexpr uint64_t kBytesForAThread = 4 * kMebibyte;
constexpr float kUsualContrast = 160;
constexpr float kLeastContrast = 40;
constexpr size_t kSampledLines = 128;
constexpr int kSamplesInLine = 48;

// Sets each of `to` to combine(itself, the same of `from`). Both have room for whole vectors.
template <typename Combine>
void combine_rows(uint8_t* to, const uint8_t* from, size_t count, Combine combine) {
  for (size_t at = 0; at < count; at += kLanes)
    store(combine(load(to + at), load(from + at)), to + at);
}

constexpr auto kLighter = [](Bytes a, Bytes b) { return hn::Max(a, b); };
constexpr auto kDarker = [](Bytes a, Bytes b) { return hn::Min(a, b); };

uint8_t mean_of(uint8_t a, uint8_t b) { return static_cast<uint8_t>((a + b + 1) / 2); }

// A vector spans two patches.
constexpr hn::Full128<uint64_t> kPatches;
static_assert(kLanes == 2 * InkMap::kPatch);

template <int kBits>
Bytes fold_patches(Bytes levels) {
  return hn::Max(levels, hn::BitCast(kBytes, hn::ShiftRight<kBits>(hn::BitCast(kPatches, levels))));
}

void find_lightest(const uint8_t* pixels, size_t stride, uint8_t* lightest) {
  for (const uint8_t* top = pixels; top < pixels + stride; top += kLanes) {
    const auto of_two = [&](size_t y) {
      return hn::Max(load(top + y * stride), load(top + (y + 1) * stride));
    };
    const Bytes most = hn::Max(hn::Max(of_two(0), of_two(2)), hn::Max(of_two(4), of_two(6)));
    uint8_t folded[kLanes];
    store(fold_patches<8>(fold_patches<16>(fold_patches<32>(most))), folded);
    *lightest++ = folded[0];
    *lightest++ = folded[InkMap::kPatch];
  }
}

template <size_t kJump>
Bytes load_every(const uint8_t* from) {
  if constexpr (kJump == 1) {
    return load(from);
  } else {
    return hn::ConcatEven(kBytes, load_every<kJump / 2>(from + kJump / 2 * kLanes),
                          load_every<kJump / 2>(from));
  }
}

// Takes the mean of every `kJump`-th byte of two rows. Gives how many it has made: the last are
// left, since whole vectors would reach past the row.
template <size_t kJump>
uint32_t thin_vectors(const uint8_t* one, const uint8_t* other, uint32_t width, uint8_t* to) {
  uint32_t x = 0;
  for (; x + kLanes < width; x += kLanes) {
    store(
        hn::AverageRound(load_every<kJump>(one + x * kJump), load_every<kJump>(other + x * kJump)),
        to + x);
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
    if (const uint32_t ahead = patch_row * kPatch + i + 2; jump > 1 && ahead < height_) {
      for (const size_t offset : {size_t{0}, diagonal()})
        prefetch(source_of(0, ahead) + offset, (width - 1) * jump);
    }
    if (jump == 1) std::memcpy(to, one, width);
    uint32_t x = jump == 1   ? width
                 : jump == 2 ? thin_vectors<2>(one, other, width, to)
                 : jump == 4 ? thin_vectors<4>(one, other, width, to)
                 : jump == 8 ? thin_vectors<8>(one, other, width, to)
                             : 0;
    for (; one == other && x < width; ++x) to[x] = one[x * jump];
    for (; x < width; ++x) to[x] = mean_of(one[x * jump], other[x * jump]);
    std::fill(to + width, to + stride_, to[width - 1]);
  }
  if (is_light) {
    combine_rows(first, first, kPatch * stride_, [](Bytes level, Bytes) { return hn::Not(level); });
  }
  find_lightest(first, stride_, &lightest_[size_t{patch_row} * columns_]);
}

Status InkMap::find_paper(bool is_light) {
  const uint64_t bytes = uint64_t{plane_.row_bytes()} * plane_.height;
  OCRC_TRY(for_each_row(rows_, threads_for(bytes, kBytesForAThread, most_threads_),
                        [&](uint32_t row) { scan_rows(row, is_light); }));
  close_over_strokes();
  return OCRC_OK;
}

Status InkMap::find_ink() {
  OCRC_TRY(strong_.reset(width_, height_));
  OCRC_TRY(faint_.reset(width_, height_));
  const Bytes strong = all(strong_depth());
  const Bytes faint = all(static_cast<uint8_t>(std::max(contrast_ / 7, 14.0F)));
  const size_t stride = stride_;
  for (uint32_t top = 0; top < height_; top += kPatch) {
    const uint8_t* papers = &lightest_[size_t{top / kPatch} * columns_];
    const uint32_t rows = std::min(kPatch, height_ - top);
    for (uint32_t x = 0; x < width_; x += kLanes, papers += 2) {
      constexpr uint64_t kEachByte = UINT64_MAX / UINT8_MAX;
      Bytes paper = hn::BitCast(
          kBytes, hn::Dup128VecFromValues(kPatches, papers[0] * kEachByte, papers[1] * kEachByte));
      if (width_ - x < kLanes) paper = hn::IfThenElseZero(hn::FirstN(kBytes, width_ - x), paper);
      const Bytes under_faint = hn::SaturatedSub(paper, faint);
      const uint8_t* pixels = &pixels_[top * stride + x];
      const auto of_two = [&](size_t y) {
        return hn::Min(load(pixels + y * stride), load(pixels + (y + 1) * stride));
      };
      const Bytes darkest = hn::Min(hn::Min(of_two(0), of_two(2)), hn::Min(of_two(4), of_two(6)));
      if (bits_over(under_faint, darkest) == 0) continue;
      const Bytes under_strong = hn::SaturatedSub(paper, strong);
      for (uint32_t y = 0; y < rows; ++y) {
        const Bytes levels = load(pixels + y * stride);
        strong_.set_sixteen(x, top + y, bits_over(under_strong, levels));
        faint_.set_sixteen(x, top + y, bits_over(under_faint, levels));
      }
    }
  }
  return faint_columns_.transpose(faint_);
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
  return find_paper(false);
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
    OCRC_TRY(find_paper(true));
  }
  std::fill(solids_.begin(), solids_.end(), static_cast<uint8_t>(paper));
  combine_rows(solids_.data(), lightest_.data(), size_t{columns_} * rows_,
               [](Bytes page, Bytes own) { return hn::SaturatedSub(page, own); });
  return find_ink();
}

}  // namespace ocrc::runtime
