#include "runtime/ocr/small_print.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/numbers.h"
#include "runtime/base/parallel.h"
#include "runtime/ocr/cover.h"

namespace ocrc::runtime {
namespace {

// DET finds print of 6 pixels an em. Above this scale, it misses none that REC could read.
constexpr float kMostScale = 0.8F;
// In pixels of the shrunken picture. Past its limit, DET may put one box around a paragraph, in
// which REC then sees a character or two.
constexpr float kSmallHeight = 16;
constexpr float kLeastParagraphHeight = 28;
constexpr uint32_t kLeastCharacters = 3;
constexpr float kSureBox = 0.65F;
constexpr float kSureReading = 0.8F;
// So thin a box may be placed badly enough to lose letters.
constexpr float kThinHeight = 12;
constexpr float kSureThinReading = 0.98F;

// One row of pixels is examined in each row of cells; legible small letters are taller than that.
constexpr uint32_t kCellWidth = 8;
constexpr uint32_t kCellHeight = 4;
// Print crosses from light to dark or back this often in a window. An edge or a rule does not.
constexpr uint32_t kWindow = 32;
constexpr int kLeastCrossings = 6;
constexpr int kLeastContrast = 32;  // of 255
constexpr uint64_t kPixelsForAThread = 3 << 20;
constexpr uint64_t kMostThreads = 6;

constexpr uint32_t kBandMargin = 96;
constexpr float kBandEdge = 2;

// By the share of it that they cover, the bands' lines replace an earlier one, or repeat it.
constexpr float kReplacesTrusted = 0.8F;
constexpr float kReplacesDoubtful = 0.3F;
constexpr float kRepeats = 0.5F;

float height_of(const Line& line) {
  const Rib rib = line.rib_at(0);
  return std::min(length(line.box.across()), length(rib.bottom - rib.top));
}

// The cheap test, which most windows fail: whether any byte differs by about kLeastContrast from
// the one two pixels on. It takes eight bytes at once, without their two lowest bits.
bool has_steep_step(const uint8_t* window, size_t pixel_stride) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const auto load = [](const uint8_t* bytes) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof(word));
    return word >> 2 & 0x3F * kEachByte;
  };
  uint64_t strays = 0;
  for (size_t i = 0; i < kWindow * pixel_stride; i += sizeof(uint64_t)) {
    // Differences from -8 to 7 give 0x40 to 0x4F.
    strays |= (load(window + i) + 0x48 * kEachByte - load(window + i + 2 * pixel_stride)) ^
              0x40 * kEachByte;
  }
  return (strays & 0xF0 * kEachByte) != 0;
}

bool looks_like_print(const Plane& plane, const uint8_t* window) {
  if (!has_steep_step(window, plane.pixel_stride)) return false;
  int levels[kWindow];
  int darkest = 3 * 255;
  int lightest = 0;
  for (int& level : levels) {
    level = plane.pixel_bytes < 3 ? 3 * window[0] : window[0] + window[1] + window[2];
    darkest = std::min(darkest, level);
    lightest = std::max(lightest, level);
    window += plane.pixel_stride;
  }
  const int middle = (darkest + lightest) / 2;
  int crossings = 0;
  for (uint32_t i = 1; i < kWindow; ++i) {
    crossings += (levels[i - 1] > middle) != (levels[i] > middle) ? 1 : 0;
  }
  return lightest - darkest >= 3 * kLeastContrast && crossings >= kLeastCrossings;
}

}  // namespace

template <typename Visit>
void SmallPrintFinder::visit_cells(const Quad& quad, Visit visit) {
  runtime::visit_cells(
      quad, {kCellWidth, kCellHeight}, columns_, rows_,
      [&](size_t first, size_t end) { visit(covered_.data() + first, covered_.data() + end); });
}

void SmallPrintFinder::cover(const Line& line) {
  visit_cells(line.box, [](uint8_t* begin, uint8_t* end) { std::fill(begin, end, 1); });
}

bool SmallPrintFinder::is_trusted(const Line& line) const {
  const Reading& reading = line.reading;
  const float height = height_of(line) * scale_;
  if (height >= kLeastParagraphHeight && reading.seen_count < kLeastCharacters) return false;
  if (!are_read_) return reading.score >= kSureBox;
  return reading.legibility >= (height < kThinHeight ? kSureThinReading : kSureReading);
}

bool SmallPrintFinder::has_uncovered_detail(uint32_t row) const {
  const Plane& plane = picture_->planes[0];
  const uint32_t y = row * kCellHeight + kCellHeight / 2;
  for (uint32_t x = 0; x + kWindow + 2 < picture_->width; x += kWindow) {
    const uint8_t* cells = &covered_[size_t{row} * columns_ + x / kCellWidth];
    const bool covered = (cells[0] | cells[1] | cells[2] | cells[3]) != 0;
    static_assert(kWindow == 4 * kCellWidth);
    if (!covered && looks_like_print(plane, plane.at(x, y))) return true;
  }
  return false;
}

Status SmallPrintFinder::find_bands(const Picture& picture, float scale, Span<const Line> lines,
                                    bool are_read) {
  bands_.clear();
  if (scale > kMostScale) return OCRC_OK;
  picture_ = &picture;
  scale_ = scale;
  are_read_ = are_read;
  columns_ = ceil_div(picture.width, kCellWidth);
  rows_ = picture.height / kCellHeight;
  OCRC_TRY(covered_.assign(size_t{columns_} * rows_, 0));
  for (const Line& line : lines) {
    if (is_trusted(line)) cover(line);
  }

  OCRC_TRY(has_detail_.resize(rows_));
  const auto threads = static_cast<uint32_t>(std::clamp<uint64_t>(
      uint64_t{picture.width} * picture.height / kPixelsForAThread, 1, kMostThreads));
  OCRC_TRY(run_in_parallel(threads, [&](size_t part) {
    for (size_t row = rows_ * part / threads; row < rows_ * (part + 1) / threads; ++row) {
      has_detail_[row] = has_uncovered_detail(static_cast<uint32_t>(row)) ? 1 : 0;
    }
    return OCRC_OK;
  }));

  for (uint32_t row = 0; row < rows_; ++row) {
    if (has_detail_[row] == 0) continue;
    const uint32_t y = row * kCellHeight;
    const auto top = static_cast<float>(y - std::min(y, kBandMargin));
    if (bands_.empty() || top > bands_.back().bottom()) {
      OCRC_TRY(bands_.push({1, {0, top}, picture.width, 0}));
    }
    MapLayout& band = bands_.back();
    band.height = std::min(y + kBandMargin, picture.height) - static_cast<uint32_t>(band.origin.y);
  }
  return OCRC_OK;
}

void SmallPrintFinder::keep_small_lines(const MapLayout& band, size_t first,
                                        Vector<Line>& lines) const {
  const bool cut_above = band.origin.y > 0;
  const bool cut_below = band.bottom() < static_cast<float>(picture_->height);
  for (size_t i = first; i < lines.size(); ++i) {
    bool wanted = height_of(lines[i]) * scale_ <= kSmallHeight;
    for (const Point corner : lines[i].box.corners) {
      if (cut_above && corner.y < band.origin.y + kBandEdge) wanted = false;
      if (cut_below && corner.y > band.bottom() - kBandEdge) wanted = false;
    }
    if (!wanted) lines[i].drop();
  }
  remove_dropped(lines);
}

void SmallPrintFinder::cover_only(Span<Line> lines) {
  std::fill(covered_.begin(), covered_.end(), 0);
  for (const Line& line : lines) {
    if (!line.is_dropped()) cover(line);
  }
}

// Only the middle of a line counts, since neighbours overlap its edges.
float SmallPrintFinder::covered_share(const Line& line) {
  const Quad& box = line.box;
  float all = 0;
  float covered = 0;
  visit_cells(Quad::around(box.centre(), box.across(), box.down() * 0.25F),
              [&](const uint8_t* begin, const uint8_t* end) {
                all += static_cast<float>(end - begin);
                for (; begin < end; ++begin) covered += *begin;
              });
  return covered / std::max(all, 1.0F);
}

Span<Line> SmallPrintFinder::merge(size_t first, Vector<Line>& lines) {
  const Span<Line> earlier(lines.data(), first);
  const Span<Line> later(lines.data() + first, lines.size() - first);
  if (later.empty()) return later;
  cover_only(later);
  for (Line& line : earlier) {
    if (covered_share(line) > (is_trusted(line) ? kReplacesTrusted : kReplacesDoubtful))
      line.drop();
  }
  cover_only(earlier);
  size_t kept = 0;
  for (Line& line : later) {
    if (covered_share(line) > kRepeats) {
      line.drop();
    } else {
      ++kept;
    }
  }
  remove_dropped(lines);
  return {lines.end() - kept, kept};
}

}  // namespace ocrc::runtime
