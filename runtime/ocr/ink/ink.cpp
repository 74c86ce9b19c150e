#include "runtime/ocr/ink/ink.h"

namespace ocrc::runtime {
namespace {

constexpr float kCoverCell = 4;  // of the map's pixels
// A capital letter's height, over that of its line's box.
constexpr float kLeastCapital = 0.4F;
constexpr float kMostCapital = 0.8F;
constexpr float kCapitalsInPage = 60;  // of a page with no text
constexpr float kLeastArea = 2;        // of the map's pixels

}  // namespace

Status Ink::scan(const Picture& picture, float scale, uint32_t most_threads) {
  picture_ = &picture;
  return map_.scan(picture, scale, most_threads);
}

// The rows of a line's box that hold a fair share of ink. Descenders hold too little.
float Ink::capital_height(const Line& line) const {
  constexpr int kRows = 24;
  constexpr int kColumns = 48;
  constexpr int kLeastInked = 3;
  const ProbabilityMap map = map_.depths();
  int inked[kRows] = {};
  Rib rib;
  for (int column = 0; column < kColumns; ++column) {
    rib = line.rib_at((static_cast<float>(column) + 0.5F) / kColumns);
    for (int row = 0; row < kRows; ++row) {
      const Point point = between(rib.top, rib.bottom, (static_cast<float>(row) + 0.5F) / kRows) *
                          (1 / map_.step());
      inked[row] +=
          map.row(clipped(point.y, map.height - 1))[clipped(point.x, map.width - 1)] > map_.strong()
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

Status Ink::find_blobs() {
  blobs_.clear();
  OCRC_TRY(find_regions(map_.depths(), map_.strong(), runs_));
  const float step = map_.step();
  for (uint32_t first = 0; first < runs_.size(); ++first) {
    if (runs_[first].root != first) continue;
    Blob blob = {{}, {}, 0, kNone};
    for (uint32_t i = first; i != Run::kLast; i = runs_[i].next) {
      const Run& run = runs_[i];
      for (const uint32_t x : {run.begin, run.end - 1}) {
        const Point point =
            axes_.from_picture({static_cast<float>(x) + 0.5F, static_cast<float>(run.y) + 0.5F}) *
            step;
        blob.x.include(point.x);
        blob.y.include(point.y);
      }
      blob.area += static_cast<float>(run.end - run.begin);
    }
    if (blob.area < kLeastArea) continue;
    OCRC_TRY(blobs_.push(
        {blob.x.grown(step / 2), blob.y.grown(step / 2), blob.area * step * step, kNone}));
  }
  return OCRC_OK;
}

Status Ink::trace(Span<const Line> lines) {
  OCRC_TRY(map_.measure(lines));
  OCRC_TRY(measure_text(lines));
  OCRC_TRY(cover_.paint(lines, *picture_, kCoverCell * map_.step()));
  OCRC_TRY(rule_finder_.find(map_, cover_, text_height_));
  OCRC_TRY(find_axes(lines));
  return find_blobs();
}

Status Ink::share_out(Span<const Line> lines, int turn) {
  OCRC_TRY(cover_.paint(lines, *picture_, kCoverCell * map_.step()));
  for (int i = 0; i < turn; ++i) {
    axes_.across = quarter_turn(axes_.across);
    for (Blob& blob : blobs_) blob = {blob.y, {-blob.x.high, -blob.x.low}, blob.area, kNone};
  }
  for (Blob& blob : blobs_) blob.line = cover_.line_at(axes_.to_picture(blob.middle()));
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
