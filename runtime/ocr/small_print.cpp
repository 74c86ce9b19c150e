#include "runtime/ocr/small_print.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/numbers.h"
#include "runtime/base/parallel.h"
#include "runtime/ocr/byte_vectors.h"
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
constexpr float kSureThinReading = 0.9F;

// One row of pixels is examined in each row of cells; legible small letters are taller than that.
constexpr uint32_t kCellWidth = 8;
constexpr uint32_t kCellHeight = 4;
// Print crosses from light to dark or back this often in a window. An edge or a rule does not.
constexpr uint32_t kWindow = 32;
constexpr int kLeastCrossings = 6;
constexpr int kLeastContrast = 32;             // of 255
constexpr uint32_t kLongestGap = 3 * kWindow;  // in a line
constexpr uint64_t kBytesForAThread = 12 * kMebibyte;

// Beyond the height of a small line, an area shows DET this much of what lies round the detail.
constexpr float kMargin = 28;
constexpr float kEdge = 2;
// Starting a run of DET takes about as long as this many more pixels in another.
constexpr float kPixelsForARun = 150'000;

// A line that reads this well is not read again, if its box has moved by less than these shares of
// its height.
constexpr float kBeyondMending = 0.95F;
constexpr float kSameEnds = 0.5F;
constexpr float kSameSides = 0.25F;
// By the share of it that they cover, the areas' lines replace an earlier one, or repeat it.
constexpr float kReplacesTrusted = 0.8F;
constexpr float kReplacesDoubtful = 0.3F;
constexpr float kRepeats = 0.5F;

float height_of(const Line& line) {
  const Rib rib = line.rib_at(0);
  return std::min(length(line.box.across()), length(rib.bottom - rib.top));
}

bool is_tall(const Line& line) { return line.box.direction() == 1; }

// The cheap test, which most windows fail: whether any byte differs by kLeastContrast from the one
// two pixels on.
bool has_steep_step(const uint8_t* window, size_t pixel_stride) {
  Bytes steepest = all(0);
  for (const uint8_t* at = window; at < window + kWindow * pixel_stride; at += kLanes)
    steepest = hn::Max(steepest, hn::AbsDiff(load(at), load(at + 2 * pixel_stride)));
  return bits_over(steepest, all(kLeastContrast - 1)) != 0;
}

bool looks_like_print(const Plane& plane, const uint8_t* window) {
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

void SmallPrintFinder::cover(Span<const Line> lines, size_t index) {
  const auto value = static_cast<uint16_t>(index % UINT16_MAX + 1);
  visit_cells(lines[index].box,
              [&](uint16_t* begin, uint16_t* end) { std::fill(begin, end, value); });
}

// DET joins the rows of a tight column of small numbers, and REC may read those well downwards.
bool SmallPrintFinder::may_be_column(const Line& line) const {
  return !runs_down_ && is_tall(line) && line.reading.seen_count > 1 &&
         height_of(line) * scale_ <= kSmallHeight;
}

bool SmallPrintFinder::is_trusted(const Line& line) const {
  if (may_be_column(line)) return false;
  const Reading& reading = line.reading;
  const float height = height_of(line) * scale_;
  if (height >= kLeastParagraphHeight && reading.seen_count < kLeastCharacters) return false;
  if (!are_read_) return reading.score >= kSureBox;
  return reading.legibility >= (height < kThinHeight ? kSureThinReading : kSureReading);
}

// Small print reaches as far as the steep windows that stand close to one that looks like print.
Interval SmallPrintFinder::uncovered_detail(uint32_t row) const {
  const Plane plane = picture_->planes[0];
  const uint8_t* pixels = plane.at(0, row * kCellHeight + kCellHeight / 2);
  // Rows so far apart are not fetched ahead by the CPU itself.
  if (row + 2 < rows_) prefetch(pixels + 2 * (kCellHeight * plane.stride), plane.row_bytes());
  const uint16_t* cells = &covered_[size_t{row} * columns_];
  static_assert(kWindow == 4 * kCellWidth);
  Interval detail;
  uint32_t start = 0;  // of the latest chain of steep windows
  uint32_t reach = 0;
  bool is_print = false;
  for (uint32_t x = 0; x + kWindow + 2 < plane.width; x += kWindow, cells += 4) {
    const uint8_t* window = pixels + x * plane.pixel_stride;
    if ((cells[0] | cells[1] | cells[2] | cells[3]) != 0 ||
        !has_steep_step(window, plane.pixel_stride))
      continue;
    if (x >= reach) {
      start = x;
      is_print = false;
    }
    reach = x + kWindow + kLongestGap;
    is_print = is_print || looks_like_print(plane, window);
    if (is_print) detail.include({static_cast<float>(start), static_cast<float>(x + kWindow)});
  }
  return detail;
}

Status SmallPrintFinder::add_area(Area area) {
  for (size_t i = areas_.size(); i-- > 0;) {
    const Area& other = areas_[i];
    Area both = area;
    both.x.include(other.x);
    both.y.include(other.y);
    if (std::min(area.x.overlap(other.x), area.y.overlap(other.y)) <= 0 &&
        both.pixels() > area.pixels() + other.pixels() + kPixelsForARun)
      continue;
    area = both;
    areas_[i] = areas_.back();
    areas_.truncate(areas_.size() - 1);
    i = areas_.size();
  }
  return areas_.push(area);
}

Status SmallPrintFinder::find_areas(const Picture& picture, float scale, Span<const Line> lines,
                                    bool are_read, uint32_t most_threads) {
  areas_.clear();
  layouts_.clear();
  if (scale > kMostScale) return OCRC_OK;
  picture_ = &picture;
  scale_ = scale;
  are_read_ = are_read;
  runs_down_ =
      2 * static_cast<size_t>(std::count_if(lines.begin(), lines.end(), is_tall)) > lines.size();
  columns_ = ceil_div(picture.width, kCellWidth);
  rows_ = picture.height / kCellHeight;
  OCRC_TRY(covered_.resize(size_t{columns_} * rows_));
  uncover();
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_trusted(lines[i])) cover(lines, i);
  }

  OCRC_TRY(detail_.resize(rows_));
  const uint64_t bytes = uint64_t{picture.planes[0].row_bytes()} * picture.height;
  OCRC_TRY(for_each_row(rows_, threads_for(bytes, kBytesForAThread, most_threads),
                        [&](uint32_t row) { detail_[row] = uncovered_detail(row); }));

  const float margin = std::ceil(kSmallHeight / scale + kMargin);
  const auto add_around = [&](const Area& detail) {
    const auto grown = [](Interval span, float by, uint32_t size) {
      return Interval{std::max(std::floor(span.low - by), 0.0F),
                      std::min(std::ceil(span.high + by), static_cast<float>(size))};
    };
    return add_area({grown(detail.x, margin + kWindow, picture.width),
                     grown(detail.y, margin, picture.height)});
  };
  for (uint32_t row = 0; row < rows_; ++row) {
    const auto y = static_cast<float>(row * kCellHeight);
    if (detail_[row].size() > 0) OCRC_TRY(add_around({detail_[row], {y, y + kCellHeight}}));
  }
  for (const Line& line : lines) {
    if (!may_be_column(line)) continue;
    Area column;
    for (const Point corner : line.box.corners) {
      column.x.include(corner.x);
      column.y.include(corner.y);
    }
    OCRC_TRY(add_around(column));
  }
  for (const auto& [x, y] : areas_) {
    OCRC_TRY(layouts_.push(
        {1, {x.low, y.low}, static_cast<uint32_t>(x.size()), static_cast<uint32_t>(y.size())}));
  }
  return OCRC_OK;
}

void SmallPrintFinder::keep_small_lines(const MapLayout& area, size_t first,
                                        Vector<Line>& lines) const {
  // The picture's own edge cuts no line.
  const auto inner = [](float low, float high, uint32_t size) {
    return Interval{low > 0 ? low + kEdge : -kInfinity,
                    high + kEdge < static_cast<float>(size) ? high - kEdge : kInfinity};
  };
  const Point end =
      area.to_picture({static_cast<float>(area.width), static_cast<float>(area.height)});
  const Interval x = inner(area.origin.x, end.x, picture_->width);
  const Interval y = inner(area.origin.y, end.y, picture_->height);
  for (size_t i = first; i < lines.size(); ++i) {
    bool wanted = height_of(lines[i]) * scale_ <= kSmallHeight;
    for (const Point corner : lines[i].box.corners)
      wanted = wanted && x.holds(corner.x) && y.holds(corner.y);
    if (!wanted) lines[i].drop();
  }
  remove_dropped(lines);
}

void SmallPrintFinder::uncover() {
  std::memset(covered_.data(), 0, covered_.size() * sizeof(uint16_t));
}

void SmallPrintFinder::cover_only(Span<Line> lines) {
  uncover();
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!lines[i].is_dropped()) cover(lines.view(), i);
  }
}

bool SmallPrintFinder::is_known(const Line& line, Span<const Line> earlier) const {
  const Point centre = line.box.centre();
  const uint16_t cell = covered_[size_t{clipped(centre.y / kCellHeight, rows_ - 1)} * columns_ +
                                 clipped(centre.x / kCellWidth, columns_ - 1)];
  if (cell == 0 || (are_read_ && earlier[cell - 1].reading.legibility < kBeyondMending))
    return false;
  const Axes axes = {unit(line.box.across())};
  const float height = length(line.box.down());
  for (int i = 0; i < 4; ++i) {
    const Point offset = axes.from_picture(line.box.corners[i] - earlier[cell - 1].box.corners[i]);
    if (std::abs(offset.x) > kSameEnds * height || std::abs(offset.y) > kSameSides * height)
      return false;
  }
  return true;
}

// Only the middle of a line counts, since neighbours overlap its edges.
float SmallPrintFinder::covered_share(const Line& line) {
  const Quad& box = line.box;
  float all = 0;
  float covered = 0;
  visit_cells(Quad::around(box.centre(), box.across(), box.down() * 0.25F),
              [&](const uint16_t* begin, const uint16_t* end) {
                all += static_cast<float>(end - begin);
                for (; begin < end; ++begin) covered += *begin != 0 ? 1 : 0;
              });
  return covered / std::max(all, 1.0F);
}

Span<Line> SmallPrintFinder::merge(size_t first, Vector<Line>& lines) {
  const Span<Line> earlier(lines.data(), first);
  const Span<Line> later(lines.data() + first, lines.size() - first);
  if (later.empty()) return later;
  for (Line& line : later) {
    if (is_known(line, earlier.view())) line.drop();
  }
  cover_only(later);
  for (Line& line : earlier) {
    if (covered_share(line) > (is_trusted(line) ? kReplacesTrusted : kReplacesDoubtful))
      line.drop();
  }
  cover_only(earlier);
  size_t kept = 0;
  for (Line& line : later) {
    if (line.is_dropped() || covered_share(line) > kRepeats) {
      line.drop();
    } else {
      ++kept;
    }
  }
  remove_dropped(lines);
  return {lines.end() - kept, kept};
}

}  // namespace ocrc::runtime
