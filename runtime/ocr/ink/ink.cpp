#include "runtime/ocr/ink/ink.h"

#include "runtime/base/parallel.h"

namespace ocrc::runtime {
namespace {

constexpr float kCoverCell = 4;  // of the map's pixels
// A capital letter's height, over that of its line's box.
constexpr float kLeastCapital = 0.4F;
constexpr float kMostCapital = 0.8F;
constexpr float kCapitalsInPage = 60;  // of a page with no text
constexpr float kLeastArea = 2;        // of the map's pixels
constexpr float kTallBlob = 2;         // capitals
constexpr float kLongLine = 6;         // in its own heights, as is the next
constexpr float kTallestInLine = 1.25F;
// A length, in heights. For less, a thread's start and its cold caches cost more than it saves.
constexpr float kTextForAThread = 700;

}  // namespace

Status Ink::scan(const Picture& picture, float scale, uint32_t most_threads) {
  picture_ = &picture;
  return map_.scan(picture, scale, most_threads);
}

uint32_t Ink::threads_for(Span<const Line> lines, uint32_t most_threads) {
  if (most_threads == 1) return 1;
  float text = 0;
  for (const Line& line : lines) text += line.aspect();
  return std::max(clipped(text / kTextForAThread, std::min(most_threads, kMostBands)), 1U);
}

// The rows of a line's box that hold a fair share of ink. Descenders hold too little.
float Ink::capital_height(const Line& line) const {
  constexpr int kRows = 24;
  constexpr int kColumns = 48;
  constexpr int kLeastInked = 3;
  const BitMap& map = map_.strong();
  const float scale = 1 / map_.step();
  int inked[kRows] = {};
  Rib rib;
  for (int column = 0; column < kColumns; ++column) {
    rib = line.rib_at((static_cast<float>(column) + 0.5F) / kColumns);
    // The first loop becomes vector instructions.
    int x[kRows];
    int y[kRows];
    for (int row = 0; row < kRows; ++row) {
      const Point point =
          between(rib.top, rib.bottom, (static_cast<float>(row) + 0.5F) / kRows) * scale;
      x[row] = static_cast<int>(point.x);
      y[row] = static_cast<int>(point.y);
    }
    for (int row = 0; row < kRows; ++row) {
      inked[row] += map.at(std::clamp<int>(x[row], 0, static_cast<int>(map.width()) - 1),
                           std::clamp<int>(y[row], 0, static_cast<int>(map.height()) - 1))
                        ? 1
                        : 0;
    }
  }
  const auto rows =
      std::count_if(inked, inked + kRows, [](int count) { return count >= kLeastInked; });
  return length(rib.bottom - rib.top) *
         std::clamp(static_cast<float>(rows) / kRows, kLeastCapital, kMostCapital);
}

Status Ink::measure_text(Span<const Line> lines) {
  constexpr size_t kSampledLines = 12;
  heights_.clear();
  for (size_t i = 0; i < lines.size(); i += lines.size() / kSampledLines + 1) {
    OCRC_TRY(heights_.push({capital_height(lines[i]), 0}));
  }
  text_height_ = lines.empty() ? static_cast<float>(picture_->height) / kCapitalsInPage
                               : quantile(heights_, 0.45F);
  return OCRC_OK;
}

// The median slope, in which long lines and rules count most. Without any, a page is level.
Status Ink::find_axes(Span<const Line> lines) {
  constexpr float kLevelWeight = 8;
  constexpr float kLongest = 1000;
  slopes_.clear();
  uint64_t total = 0;
  const auto add = [&](Point way) {
    const float length = std::min(runtime::length(way) / text_height_, kLongest);
    for (int quarters = quadrant_of(way); quarters % 4 != 0; ++quarters) way = quarter_turn(way);
    const auto weight = static_cast<uint32_t>(length * length);
    total += weight;
    return slopes_.push({way.y / std::max(way.x, 1.0F), weight});
  };
  OCRC_TRY(add({kLevelWeight * text_height_, 0}));
  for (const Line& line : lines) OCRC_TRY(add(line.box.across()));
  for (const Rule& rule : rules()) OCRC_TRY(add(rule.to - rule.from));
  sort_ranked(slopes_);
  const Ranked* median = slopes_.begin();
  for (uint64_t sum = median->index; 2 * sum < total; sum += median->index) ++median;
  axes_ = {unit({1, median->key})};
  return OCRC_OK;
}

Status Ink::find_blobs_in(Band& band) const {
  band.blobs.clear();
  OCRC_TRY(find_regions(map_.strong(), band.top, band.bottom, band.runs));
  const Span<const Run> runs = band.runs.view();
  const float step = map_.step();
  // The axes are nearly level, so each end of a run can move only one side of each interval.
  const Point right = axes_.from_picture({step, 0});
  const Point down = axes_.from_picture({0, step});
  const Point origin = right * 0.5F + down * (static_cast<float>(band.top) + 0.5F);
  for (uint32_t first = 0; first < runs.size(); ++first) {
    if (runs[first].root != first) continue;
    Blob blob = {{}, {}, 0, kNone};
    for (uint32_t i = first; i != Run::kLast; i = runs[i].next) {
      const Run& run = runs[i];
      const Point start =
          origin + down * static_cast<float>(run.y) + right * static_cast<float>(run.begin);
      const auto count = static_cast<float>(run.end - run.begin);
      const Point end = start + right * (count - 1);
      blob.x = {std::min(blob.x.low, start.x), std::max(blob.x.high, end.x)};
      blob.y = {std::min(blob.y.low, right.y > 0 ? start.y : end.y),
                std::max(blob.y.high, right.y > 0 ? end.y : start.y)};
      blob.area += count;
    }
    if (blob.area < kLeastArea) continue;
    OCRC_TRY(band.blobs.push(
        {blob.x.grown(step / 2), blob.y.grown(step / 2), blob.area * step * step, kNone}));
  }
  return OCRC_OK;
}

// Bands are parted at bare rows, so the blobs are the same however many there are.
Status Ink::find_blobs(uint32_t threads) {
  const BitMap& map = map_.strong();
  const auto is_bare = [&](uint32_t y) {
    return std::all_of(map.row(y), map.row(y) + map.words(),
                       [](uint64_t bits) { return bits == 0; });
  };
  uint32_t count = 0;
  for (uint32_t y = 0; y < map.height(); ++count) {
    bands_[count].top = y;
    y = std::max(y + 1, map.height() * (count + 1) / threads);
    while (y < map.height() && !is_bare(y)) ++y;
    bands_[count].bottom = y;
  }
  OCRC_TRY(run_in_parallel(count, [&](size_t band) { return find_blobs_in(bands_[band]); }));
  blobs_.clear();
  for (const Band& band : Span(bands_, count))
    OCRC_TRY(blobs_.append(band.blobs.data(), band.blobs.size()));
  return OCRC_OK;
}

Status Ink::trace(Span<const Line> lines, uint32_t threads) {
  OCRC_TRY(map_.measure(lines));
  OCRC_TRY(measure_text(lines));
  OCRC_TRY(cover_.paint(lines, *picture_, kCoverCell * map_.step()));
  OCRC_TRY(rule_finder_.find(map_, cover_, text_height_));
  OCRC_TRY(find_axes(lines));
  return find_blobs(threads);
}

Status Ink::share_out(Span<const Line> lines, int turn) {
  OCRC_TRY(cover_.paint(lines, *picture_, kCoverCell * map_.step()));
  for (int i = 0; i < turn; ++i) {
    axes_.across = quarter_turn(axes_.across);
    for (Blob& blob : blobs_) blob = {blob.y, {-blob.x.high, -blob.x.low}, blob.area, kNone};
  }
  for (Blob& blob : blobs_) {
    blob.line = cover_.line_at(axes_.to_picture(blob.middle()));
    // Such as a drop cap, whose middle a long line's box has reached.
    if (blob.line != kNone && blob.y.size() > kTallBlob * text_height_ &&
        lines[blob.line].aspect() > kLongLine &&
        blob.y.size() > kTallestInLine * lines[blob.line].rib_at(0).height())
      blob.line = kNone;
  }
  // Of the blobs of well-read text, about a third are as tall as a capital.
  constexpr size_t kSamples = 128;
  constexpr float kSure = 0.9F;
  heights_.clear();
  for (size_t i = 0; i < blobs_.size(); i += blobs_.size() / kSamples + 1) {
    const Blob& blob = blobs_[i];
    if (blob.line == kNone || lines[blob.line].reading.legibility < kSure ||
        blob.y.size() < text_height_ / 2)
      continue;
    OCRC_TRY(heights_.push({blob.y.size(), 0}));
  }
  if (!heights_.empty()) text_height_ = quantile(heights_, 0.75F);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
