#include "runtime/ocr/reader.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/stopwatch.h"
#include "runtime/ocr/frame.h"

namespace ocrc::runtime {
namespace {

constexpr float kDefaultLineThreshold = 0.5F;

// The cost of attention grows with the square of a line's length.
constexpr uint32_t kMaxPieceGranules = 512;

constexpr Point kPixelMiddle = {0.5F, 0.5F};  // boxes are found in pixel indices
constexpr float kMinBoxSide = 4;
constexpr float kTallBox = 1.5F;

// Adds its lifetime to one stage's time, less what other stages were charged meanwhile.
class StageTimer {
 public:
  StageTimer(ocrc_statistics& statistics, double& stage)
      : statistics_(statistics), stage_(stage), charged_before_(charged()) {}
  ~StageTimer() { stage_ += watch_.elapsed_us() - (charged() - charged_before_); }
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;

 private:
  [[nodiscard]] double charged() const { return statistics_.upload_us + statistics_.decode_us; }

  ocrc_statistics& statistics_;
  double& stage_;
  double charged_before_;
  Stopwatch watch_;
};

uint32_t pass_cells(const Call& call, const Program& program, uint32_t least) {
  return std::max(least >> call.halvings, call.context.cells_that_fit(program));
}

// `wanted`, or less if the plan, or else this device, allows less in one run.
uint32_t run_limit(const Call& call, ProgramKind kind, uint64_t wanted) {
  const uint32_t allowed =
      std::min(call.loader.common_max_cells(kind), call.variant.program(kind).max_cells);
  return static_cast<uint32_t>(std::max<uint64_t>(std::min<uint64_t>(wanted, allowed), 1));
}

Status override_setting(float option, const char* name, float low, float high, float& setting) {
  if (option == 0) return OCRC_OK;
  setting = option < 0 ? 0 : option;
  if (setting >= low && setting <= high) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT, "%s is %g. Give it a value from %g to %g.", name,
              double{option}, double{low}, double{high});
}

Point inside(const Picture& picture, Point point) {
  return {std::clamp(point.x, 0.0F, static_cast<float>(picture.width)),
          std::clamp(point.y, 0.0F, static_cast<float>(picture.height))};
}

// Boxes keep the frame until they are read: ink that touches a box's edge reads badly.
void remove_frame(const Picture& picture, const Picture& framed, Span<Line> lines) {
  const float frame = static_cast<float>(framed.width - picture.width) / 2;
  for (Line& line : lines) {
    for (Point& corner : line.box.corners) corner = inside(picture, corner - Point{frame, frame});
  }
}

Status check_choices(const ocrc_read_options& options) {
  constexpr uint32_t kFlags = OCRC_READ_WORDS | OCRC_READ_DETECT_ONLY | OCRC_READ_NO_TURNING;
  uint32_t order = 0;  // C lets an enum hold any number
  std::memcpy(&order, &options.order, sizeof(order));
  if ((options.flags & ~kFlags) != 0 || order > OCRC_ORDER_VERTICAL_LTR) {
    return fail(OCRC_INVALID_ARGUMENT, "flags or order has an unknown value. See ocrc.h.");
  }
  for (uint32_t i = 0; i < options.region_count; ++i) {
    const ocrc_region* regions = options.regions;
    if (regions != nullptr && regions[i].width != 0 && regions[i].height != 0) continue;
    return fail(OCRC_INVALID_ARGUMENT, "region %u is empty. Give it a width and a height.", i);
  }
  return OCRC_OK;
}

}  // namespace

Status resolve_settings(const fb::OcrSettings& plan, const ocrc_read_options& options,
                        ReadSettings& settings) {
  OCRC_TRY(check_choices(options));
  settings = {{plan.pixel_threshold(), plan.box_threshold(), plan.unclip_ratio()},
              plan.squeeze(),
              kDefaultLineThreshold,
              options.flags,
              static_cast<Order>(options.order),
              options.allow,
              options.deny,
              {options.regions, options.region_count}};
  BoxSettings& boxes = settings.boxes;
  OCRC_TRY(
      override_setting(options.pixel_threshold, "pixel_threshold", 0, 1, boxes.pixel_threshold));
  OCRC_TRY(override_setting(options.box_threshold, "box_threshold", 0, 1, boxes.box_threshold));
  OCRC_TRY(override_setting(options.unclip_ratio, "unclip_ratio", 0, kMaxUnclipRatio,
                            boxes.unclip_ratio));
  OCRC_TRY(
      override_setting(options.squeeze, "squeeze", kMinSqueeze, kMaxSqueeze, settings.squeeze));
  return override_setting(options.line_threshold, "line_threshold", 0, 1, settings.line_threshold);
}

// Adds lines that are in the coordinates of page_, and have DET's scores.
Status Reader::find_lines(const Call& call, const MapLayout& layout, const BoxSettings& settings) {
  const Program& det = call.variant.program(ProgramKind::kDet);
  ProbabilityMap map;
  {
    const StageTimer timer(call.statistics, call.statistics.det_us);
    const uint64_t cell_pixels = uint64_t{det.spec->cell_width()} * det.spec->cell_height();
    const uint32_t tile_cells =
        run_limit(call, ProgramKind::kDet, (kTilePixels >> call.halvings) / cell_pixels);
    OCRC_TRY(detector_.run(sampler_, det, page_, layout, tile_cells, map));
  }

  const StageTimer timer(call.statistics, call.statistics.boxes_us);
  OCRC_TRY(box_finder_.find(map, settings, boxes_));
  for (ScoredBox box : boxes_) {
    for (Point& corner : box.corners) {
      corner = inside(page_, layout.to_picture(corner + kPixelMiddle));
    }
    const float width = length(box.across());
    const float height = length(box.down());
    if (std::min(width, height) < kMinBoxSide) continue;
    OCRC_TRY(lines_.push({&page_, box.turned(height >= kTallBox * width ? 1 : 0), {}}));
    lines_.back().reading.score = box.score;
  }
  return OCRC_OK;
}

Status Reader::add_small_print(const Call& call, float scale, const ReadSettings& settings) {
  const bool reads = !settings.has(OCRC_READ_DETECT_ONLY);
  {
    const StageTimer timer(call.statistics, call.statistics.boxes_us);
    OCRC_TRY(small_print_.find_bands(page_, scale, lines_.view(), reads));
  }
  const size_t found_before = lines_.size();
  for (const MapLayout& band : small_print_.bands()) {
    const size_t first = lines_.size();
    OCRC_TRY(find_lines(call, band, settings.boxes));
    small_print_.keep_small_lines(band, first, lines_);
  }
  const Span<Line> added = small_print_.merge(found_before, lines_);
  const StageTimer timer(call.statistics, call.statistics.rec_us);
  return reads ? recognizer_.read(added) : OCRC_OK;
}

Status Reader::recognize(const Call& call, float squeeze) {
  const StageTimer timer(call.statistics, call.statistics.rec_us);
  const Program& rec = call.variant.program(ProgramKind::kRec);
  recognizer_.begin(sampler_, {&rec, &alphabet_, squeeze, pass_cells(call, rec, kRecPassCells),
                               run_limit(call, ProgramKind::kRec, kMaxPieceGranules),
                               &call.statistics.decode_us});
  return recognizer_.read(lines_);
}

Status Reader::read_crowded_again(const Call& call) {
  const StageTimer timer(call.statistics, call.statistics.rec_us);
  return recognizer_.read_crowded_again(lines_);
}

Status Reader::fix_orientation(const Call& call, int& turn) {
  Program& cls = call.variant.program(ProgramKind::kCls);
  const StageTimer timer(call.statistics, call.statistics.rec_us);
  OCRC_TRY(orienter_.find_doubts(lines_.view()));
  if (orienter_.page_is_sideways()) {
    OCRC_TRY(orienter_.try_whole_page(recognizer_, lines_));
  } else if (cls.spec != nullptr && orienter_.has_doubts()) {
    OCRC_TRY(call.loader.make_ready(call.variant, cls));
    OCRC_TRY(orienter_.resolve(sampler_, recognizer_, cls, pass_cells(call, cls, kClsPassCells),
                               lines_));
  }
  return turn_finder_.find(recognizer_, lines_, turn);
}

Status Reader::read_part(const Call& call, const Picture& picture, const ReadSettings& settings,
                         int& turn) {
  page_ = picture;
  const bool tight = is_tight(picture.width, picture.height);
  if (tight) OCRC_TRY(add_frame(picture, framed_pixels_, page_));
  OCRC_TRY(sampler_.begin(call.context, &page_, call.statistics.upload_us));
  const MapLayout layout = layout_for_page(page_.width, page_.height, tight);
  const bool reads = !settings.has(OCRC_READ_DETECT_ONLY);
  lines_.clear();
  OCRC_TRY(find_lines(call, layout, settings.boxes));
  if (reads) {
    OCRC_TRY(stack_joiner_.propose(lines_));
    OCRC_TRY(recognize(call, settings.squeeze));
    stack_joiner_.settle(lines_);
  }
  OCRC_TRY(add_small_print(call, layout.scale, settings));
  if (reads) {
    if (!settings.has(OCRC_READ_NO_TURNING)) OCRC_TRY(fix_orientation(call, turn));
    OCRC_TRY(read_crowded_again(call));
    for (Line& line : lines_) {
      if (line.reading.text_size == 0 || line.reading.score < settings.line_threshold) line.drop();
    }
    remove_dropped(lines_);
  }

  const StageTimer timer(call.statistics, call.statistics.decode_us);
  if (tight) remove_frame(picture, page_, lines_);
  page_lines_.clear();
  for (const Line& line : lines_) {
    OCRC_TRY(page_lines_.push({line.box, recognizer_.transcript().text_of(line.reading)}));
  }
  return line_sorter_.sort(page_lines_.view(), turn, settings.order, order_);
}

Status Reader::publish(Point shift, uint32_t region, const ReadSettings& settings,
                       TextLines& result) const {
  const Span<const ocrc_line> earlier = result.lines();
  const uint32_t first_block = earlier.empty() ? 0 : earlier.back().block + 1;
  const uint32_t first_row = earlier.empty() ? 0 : earlier.back().row + 1;
  for (const Place& place : order_) {
    Line line = lines_[place.line];
    for (Point& corner : line.box.corners) corner = corner + shift;
    ocrc_line published{};
    published.score = line.reading.score;
    published.vertical = place.vertical ? 1 : 0;
    published.block = first_block + place.block;
    published.row = first_row + place.row;
    published.region = region;
    OCRC_TRY(result.add(published, line.box, recognizer_.transcript(), line.reading,
                        settings.has(OCRC_READ_WORDS)));
  }
  return OCRC_OK;
}

Status Reader::read_page(const Call& call, const Picture& picture, const ReadSettings& settings,
                         TextLines& result) {
  result.clear();
  OCRC_TRY(alphabet_.choose(*call.loader.plan().ocr(), settings.allow, settings.deny));
  const ocrc_region whole = {0, 0, picture.width, picture.height};
  const auto regions = settings.regions.empty() ? Span(&whole, 1) : settings.regions;
  size_t most_text = 0;
  for (uint32_t i = 0; i < regions.size(); ++i) {
    ocrc_region region = regions[i];
    const Picture part = picture.part(region);
    if (part.width == 0) continue;
    int turn = 0;
    OCRC_TRY(read_part(call, part, settings, turn));

    const StageTimer timer(call.statistics, call.statistics.decode_us);
    OCRC_TRY(publish({static_cast<float>(region.left), static_cast<float>(region.top)}, i, settings,
                     result));
    size_t text = 0;
    for (const Line& line : lines_) text += line.reading.character_count;
    if (text > most_text) result.turn_degrees = static_cast<uint32_t>(turn) * 90;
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
  OCRC_TRY(alphabet_.choose(*call.loader.plan().ocr(), settings.allow, settings.deny));
  OCRC_TRY(lines_.resize(crops.size()));
  OCRC_TRY(order_.resize(crops.size()));
  for (uint32_t i = 0; i < crops.size(); ++i) {
    const auto width = static_cast<float>(crops[i].width);
    const auto height = static_cast<float>(crops[i].height);
    lines_[i] = {&crops[i], {{{0, 0}, {width, 0}, {width, height}, {0, height}}}, {}};
    order_[i] = {i, i, i, false};
  }
  OCRC_TRY(sampler_.begin(call.context, nullptr, call.statistics.upload_us));
  OCRC_TRY(recognize(call, settings.squeeze));
  OCRC_TRY(read_crowded_again(call));
  OCRC_TRY(publish({}, 0, settings, result));
  result.finish();
  return OCRC_OK;
}

Status Reader::detect_map(const Call& call, const Picture& picture, uint8_t* map) {
  OCRC_TRY(sampler_.begin(call.context, &picture, call.statistics.upload_us));
  ProbabilityMap found;
  OCRC_TRY(detector_.run(sampler_, call.variant.program(ProgramKind::kDet), picture,
                         {1, {}, picture.width, picture.height}, UINT32_MAX, found));
  for (uint32_t y = 0; y < picture.height; ++y) {
    std::memcpy(map + size_t{y} * picture.width, found.row(y), picture.width);
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
