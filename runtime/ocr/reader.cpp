#include "runtime/ocr/reader.h"

#include <algorithm>
#include <cstring>

#include "runtime/ocr/stage_timer.h"

namespace ocrc::runtime {

Status Reader::publish(uint32_t region, const ReadSettings& settings, TextLines& result) const {
  const Span<const ocrc_line> earlier = result.lines();
  const uint32_t first_block = earlier.empty() ? 0 : earlier.back().block + 1;
  const uint32_t first_row = earlier.empty() ? 0 : earlier.back().row + 1;
  for (const Place& place : page_.order) {
    const Line& line = page_.lines[place.line];
    ocrc_line published{};
    published.score = line.reading.score;
    published.vertical = place.vertical ? 1 : 0;
    published.block = first_block + place.block;
    published.row = first_row + place.row;
    published.region = region;
    OCRC_TRY(result.add(published, line, stages_.transcript(), settings.has(OCRC_READ_WORDS)));
  }
  OCRC_TRY(result.unread.append(page_.unread.data(), page_.unread.size()));
  return result.marks.append(page_.marks.data(), page_.marks.size());
}

Status Reader::read_page(const Call& call, const Picture& picture, const ReadSettings& settings,
                         TextLines& result) {
  result.clear();
  OCRC_TRY(stages_.begin(call, settings));
  const ocrc_region whole = {0, 0, picture.width, picture.height};
  const auto regions = settings.regions.empty() ? Span(&whole, 1) : settings.regions;
  size_t most_text = 0;
  for (uint32_t i = 0; i < regions.size(); ++i) {
    ocrc_region region = regions[i];
    page_.picture = picture.part(region);
    if (page_.picture.width == 0) continue;
    page_.origin = {static_cast<float>(region.left), static_cast<float>(region.top)};
    OCRC_TRY(stages_.read_page(page_));

    const StageTimer timer(call.statistics, call.statistics.decode_us);
    for (ocrc_unread& unread : page_.unread) unread.region = i;
    OCRC_TRY(publish(i, settings, result));
    size_t text = 0;
    for (const Line& line : page_.lines) text += line.reading.character_count;
    if (text > most_text) result.turn_degrees = static_cast<uint32_t>(page_.turn) * 90;
    most_text = std::max(most_text, text);
  }
  result.finish();
  return OCRC_OK;
}

Status Reader::read_crops(const Call& call, Span<const Picture> crops, const ReadSettings& settings,
                          TextLines& result) {
  if (!settings.regions.empty() || settings.has(OCRC_READ_DETECT_ONLY)) {
    return fail(OCRC_INVALID_ARGUMENT,
                "regions and OCRC_READ_DETECT_ONLY are for whole pages. Use ocrc_read.");
  }
  result.clear();
  OCRC_TRY(stages_.begin(call, settings));
  OCRC_TRY(page_.lines.resize(crops.size()));
  for (uint32_t i = 0; i < crops.size(); ++i) page_.lines[i] = whole_picture_line(crops[i]);
  OCRC_TRY(stages_.read_lines(page_));
  OCRC_TRY(publish(0, settings, result));
  result.finish();
  return OCRC_OK;
}

Status Reader::detect_map(const Call& call, const Picture& picture, uint8_t* map) {
  ProbabilityMap found;
  OCRC_TRY(stages_.detect_map(call, picture, found));
  for (uint32_t y = 0; y < picture.height; ++y) {
    std::memcpy(map + size_t{y} * picture.width, found.row(y), picture.width);
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
