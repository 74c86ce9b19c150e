#include "runtime/ocr/stages.h"

#include <algorithm>
#include <cstring>

#include "runtime/ocr/frame.h"
#include "runtime/ocr/look_alikes.h"
#include "runtime/ocr/rivals.h"
#include "runtime/ocr/stage_timer.h"

namespace ocrc::runtime {
namespace {

constexpr Point kPixelMiddle = {0.5F, 0.5F};  // boxes are found in pixel indices
constexpr float kMinBoxSide = 4;
constexpr float kTallBox = 1.5F;
constexpr uint32_t kNoReading = OCRC_READ_DETECT_ONLY;
constexpr uint32_t kNoScripts = OCRC_READ_NO_SCRIPTS | kNoReading;
constexpr uint32_t kNoInk = OCRC_READ_NO_INK | OCRC_READ_NO_FINDING | kNoReading;
// In pixels of DET's map. It may miss a glyph taller than the first, and finds one like the second.
constexpr float kHugeGlyph = 120;
constexpr float kEasyGlyph = 64;
constexpr float kLeastZoom = 0.15F;

Point inside(const Picture& picture, Point point) {
  return {std::clamp(point.x, 0.0F, static_cast<float>(picture.width)),
          std::clamp(point.y, 0.0F, static_cast<float>(picture.height))};
}

// Large text that only a look from afar has found.
float judge_huge(Span<const Line> holders, Span<Line> rival, const Transcript& /*transcript*/) {
  constexpr float kSure = 0.9F;
  return rival[0].reading.legibility - std::max(kSure, Tally(holders).legibility);
}

template <typename Check>
Fault check_program(const fb::Variant& variant, const char* name, Check check_ports) {
  const fb::Program* program = find_program(variant, name);
  OCRC_RULE(program != nullptr, "a variant lacks a program");
  OCRC_RULE(takes_pictures(*program), "a program lacks its picture or samples");
  return check_ports(*program);
}

}  // namespace

const Stages::Stage Stages::kStages[] = {
    {&Stages::upload, 0, nullptr, false},
    {&Stages::find, OCRC_READ_NO_FINDING, nullptr, false},
    {&Stages::read, kNoReading, &ocrc_statistics::rec_us, true},
    {&Stages::find_small_print, OCRC_READ_NO_SMALL_PRINT | OCRC_READ_NO_FINDING, nullptr, false},
    {&Stages::find_scripts, kNoScripts, &ocrc_statistics::rec_us, true},
    {&Stages::turn, OCRC_READ_NO_TURNING | kNoReading, &ocrc_statistics::rec_us, false},
    {&Stages::weigh_ink, kNoInk, &ocrc_statistics::boxes_us, false},
    {&Stages::propose_curves, OCRC_READ_NO_CURVES | kNoInk, &ocrc_statistics::boxes_us, false},
    {&Stages::propose_huge_text, kNoInk, nullptr, false},
    {&Stages::propose_stacks, OCRC_READ_NO_STACKS | kNoReading, &ocrc_statistics::boxes_us, false},
    {&Stages::propose_refits, kNoInk, &ocrc_statistics::boxes_us, false},
    {&Stages::propose_turns, OCRC_READ_NO_TURNING | kNoReading, &ocrc_statistics::boxes_us, false},
    {&Stages::propose_sizes, OCRC_READ_NO_RETRY | kNoReading, &ocrc_statistics::boxes_us, true},
    {&Stages::settle, kNoReading, &ocrc_statistics::rec_us, true},
    {&Stages::list_unread, kNoScripts, &ocrc_statistics::rec_us, true},
    {&Stages::drop_doubtful, kNoReading, nullptr, false},
    {&Stages::place, 0, nullptr, false},
    {&Stages::order, OCRC_READ_NO_ORDER, &ocrc_statistics::decode_us, false},
};

Line whole_picture_line(const Picture& picture) {
  const auto width = static_cast<float>(picture.width);
  const auto height = static_cast<float>(picture.height);
  return {&picture, {{{0, 0}, {width, 0}, {width, height}, {0, height}}}, {}};
}

Fault Stages::check_programs(const fb::OcrSettings& plan, const fb::Variant& variant) {
  OCRC_RULES(check_program(variant, Detector::kProgram, Detector::check_ports));
  OCRC_RULES(check_program(variant, Recognizer::kProgram, Recognizer::check_ports));
  if (find_program(variant, Orienter::kProgram) != nullptr)
    OCRC_RULES(check_program(variant, Orienter::kProgram, Orienter::check_ports));
  // Any of them may be given a line that is a curve.
  const bool ribs = takes_ribs(*find_program(variant, Recognizer::kProgram));
  const auto check_further = [&](const char* name, auto check_ports) -> Fault {
    OCRC_RULES(check_program(variant, name, check_ports));
    OCRC_RULE(!ribs || takes_ribs(*find_program(variant, name)),
              "a program lacks its picture or samples");
    return nullptr;
  };
  for (uint32_t i = 0; i < size_of(plan.recognisers()); ++i) {
    OCRC_RULES(
        check_further(plan.recognisers()->Get(i)->program()->c_str(), Recognizer::check_ports));
  }
  if (plan.scripts() == nullptr) return nullptr;
  return check_further(ScriptFinder::kProgram, [&](const fb::Program& classifier) {
    return ScriptFinder::check_ports(classifier, plan.scripts()->size());
  });
}

Status Stages::begin(const Call& call, const ReadSettings& settings) {
  call_ = &call;
  settings_ = &settings;
  return recognizer_.begin(sampler_, call, settings);
}

Status Stages::run(Page& page, bool lines_only) {
  page.turn = 0;
  page.order.clear();
  page.marks.clear();
  page.segments.clear();
  page.unread.clear();
  contests_.clear();
  recognizer_.clear();
  script_finder_.begin(sampler_, *call_, transcript());
  reads_crops_ = lines_only;
  for (const Stage& stage : kStages) {
    if (settings_->has(stage.off_with) || (lines_only && !stage.for_lines)) continue;
    double uncharged = 0;
    ocrc_statistics& statistics = call_->statistics;
    const StageTimer timer(statistics, stage.time != nullptr ? statistics.*stage.time : uncharged);
    OCRC_TRY((this->*stage.run)(page));
  }
  // Lines that no stage has ordered stay as they were found.
  for (auto i = static_cast<uint32_t>(page.order.size()); i < page.lines.size(); ++i) {
    OCRC_TRY(page.order.push({i, i, i, false}));
  }
  return OCRC_OK;
}

Status Stages::read_page(Page& page) { return run(page, false); }

Status Stages::read_lines(Page& page) {
  OCRC_TRY(sampler_.begin(call_->context, nullptr, call_->statistics.upload_us));
  return run(page, true);
}

Status Stages::detect_map(const Call& call, const Picture& picture, ProbabilityMap& map) {
  Program* det = nullptr;
  OCRC_TRY(ready_program(call, Detector::kProgram, det));
  OCRC_TRY(sampler_.begin(call.context, &picture, call.statistics.upload_us));
  return detector_.run(sampler_, *det, picture, {1, {}, picture.width, picture.height}, UINT32_MAX,
                       map);
}

// Until a stage finds better, the whole picture is one line.
Status Stages::upload(Page& page) {
  page.sampled = page.picture;
  const bool tight = is_tight(page.picture.width, page.picture.height);
  if (tight) OCRC_TRY(add_frame(page.picture, framed_pixels_, page.sampled));
  page.layout = layout_for_page(page.sampled.width, page.sampled.height, tight);
  OCRC_TRY(page.lines.assign(1, whole_picture_line(page.sampled)));
  return sampler_.begin(call_->context, &page.sampled, call_->statistics.upload_us);
}

Status Stages::add_found_lines(Page& page, const MapLayout& layout) {
  const Call& call = *call_;
  ProbabilityMap map;
  {
    const StageTimer timer(call.statistics, call.statistics.det_us);
    Program* det = nullptr;
    OCRC_TRY(ready_program(call, Detector::kProgram, det));
    const uint64_t cell_pixels = uint64_t{det->spec->cell_width()} * det->spec->cell_height();
    const uint32_t tile_cells = run_limit(call, *det, (kTilePixels >> call.halvings) / cell_pixels);
    OCRC_TRY(detector_.run(sampler_, *det, page.sampled, layout, tile_cells, map));
  }
  const StageTimer timer(call.statistics, call.statistics.boxes_us);
  const size_t first_segment = page.segments.size();
  OCRC_TRY(box_finder_.find(map, settings_->boxes, boxes_, page.segments));
  const auto to_picture = [&](Point point) { return layout.to_picture(point + kPixelMiddle); };
  move_segments(page.segments, first_segment, to_picture);
  for (ScoredBox box : boxes_) {
    for (Point& corner : box.corners) corner = inside(page.sampled, to_picture(corner));
    if (box.curve.count != 0 && !takes_ribs(*call.variant.program(Recognizer::kProgram)->spec)) {
      call.loader.note_missing_ribs();
      box.curve = {};
    }
    const float width = length(box.across());
    const float height = length(box.down());
    if (std::min(width, height) < kMinBoxSide) continue;
    const bool is_tall = height >= kTallBox * width && box.curve.count == 0;
    OCRC_TRY(page.lines.push({&page.sampled, box.turned(is_tall ? 1 : 0), {}, box.curve}));
    page.lines.back().reading.score = box.score;
  }
  return OCRC_OK;
}

Status Stages::find(Page& page) {
  page.lines.clear();
  // No line fits in it, and DET's margins would make a long one a hundred times its size.
  const uint32_t short_side = std::min(page.picture.width, page.picture.height);
  if (static_cast<float>(short_side) < kMinBoxSide) return OCRC_OK;
  const auto find_lines = [&] { return add_found_lines(page, page.layout); };
  if (!weighs_ink(page)) return find_lines();
  const auto scan = [&] {
    return ink_.scan(page.sampled, page.layout.scale, call_->context.most_threads());
  };
  return call_->context.errand.during(find_lines, scan, false);
}

bool Stages::weighs_ink(const Page& page) const {
  return !reads_crops_ && !settings_->has(kNoInk) &&
         static_cast<float>(std::min(page.picture.width, page.picture.height)) >= kMinBoxSide;
}

Status Stages::read(Page& page) {
  const auto read_lines = [&] { return recognizer_.read(page.lines); };
  if (!weighs_ink(page)) return read_lines();
  const uint32_t threads = Ink::threads_for(page.lines.view(), call_->context.most_threads());
  return call_->context.errand.during(
      read_lines, [&] { return ink_.trace(page.lines.view(), threads); }, threads > 1);
}

Status Stages::find_small_print(Page& page) {
  ocrc_statistics& statistics = call_->statistics;
  const bool reads = !settings_->has(kNoReading);
  {
    const StageTimer timer(statistics, statistics.boxes_us);
    OCRC_TRY(small_print_.find_areas(page.sampled, page.layout.scale, page.lines.view(), reads,
                                     call_->context.most_threads()));
  }
  const size_t found_before = page.lines.size();
  for (const MapLayout& area : small_print_.areas()) {
    const size_t first = page.lines.size();
    OCRC_TRY(add_found_lines(page, area));
    small_print_.keep_small_lines(area, first, page.lines);
  }
  const Span<Line> added = small_print_.merge(found_before, page.lines);
  const StageTimer timer(statistics, statistics.rec_us);
  return reads ? recognizer_.read(added) : OCRC_OK;
}

Status Stages::find_scripts(Page& page) {
  OCRC_TRY(reads_crops_ ? script_finder_.sort_crops(page.lines)
                        : script_finder_.sort_page(page.lines));
  return read_foreign(page);
}

Status Stages::read_foreign(Page& page) {
  const bool has_any = std::any_of(page.lines.begin(), page.lines.end(), [](const Line& line) {
    return line.script != nullptr && !line.is_unread();
  });
  return has_any ? recognizer_.read(page.lines) : OCRC_OK;
}

// An unread line reads no better one way up than another. Afterwards it holds its ink again.
Status Stages::turn(Page& page) {
  unread_lines_.clear();
  for (Line& line : page.lines) {
    // Upside down, a known script seems to have a language's marks. `list_unread` looks again.
    if (line.is_unread() && line.script->language()->size() != 0) line.script = nullptr;
    if (!line.is_unread()) continue;
    OCRC_TRY(unread_lines_.push(line));
    line.drop();
  }
  remove_dropped(page.lines);
  const Orienter::Doubt doubt = Orienter::doubt_of(page.lines.view());
  bool seems_turned = doubt == Orienter::Doubt::kSideways;
  if (doubt == Orienter::Doubt::kUpsideDown &&
      call_->variant.program(Orienter::kProgram) != nullptr) {
    Program* cls = nullptr;
    OCRC_TRY(ready_program(*call_, Orienter::kProgram, cls));
    OCRC_TRY(orienter_.classify(sampler_, *cls, pass_cells(*call_, *cls, kClsPassCells),
                                page.lines.view(), seems_turned));
  } else if (doubt == Orienter::Doubt::kUpsideDown) {
    OCRC_TRY(orienter_.probe(recognizer_, page.lines.view(), seems_turned));
  }
  if (seems_turned) OCRC_TRY(orienter_.try_whole_page(recognizer_, page.lines));
  OCRC_TRY(turn_finder_.find(recognizer_, page.lines.view(), page.turn));
  return page.lines.append(unread_lines_.data(), unread_lines_.size());
}

Status Stages::propose_huge_text(Page& page) {
  const float tallest = weighs_ink(page) ? picture_finder_.tallest_shape() : 0;
  if (tallest * page.layout.scale < kHugeGlyph) return OCRC_OK;
  const float zoom = std::max(kEasyGlyph / (tallest * page.layout.scale), kLeastZoom);
  const auto side = [&](uint32_t pixels) {
    return static_cast<uint32_t>(static_cast<float>(pixels) * zoom) + 1;
  };
  const size_t count = page.lines.size();
  OCRC_TRY(add_found_lines(page, {page.layout.scale * zoom, page.layout.origin,
                                  side(page.layout.width), side(page.layout.height)}));
  for (const Line& found : Span(page.lines.data() + count, page.lines.size() - count)) {
    const Line line = found.turned(found.box.direction() == 1 && found.aspect() < 3 ? 3 : 0);
    const float height = line.rib_at(0).height();
    if (height * page.layout.scale < kHugeGlyph) continue;
    OCRC_TRY(contests_.open());
    const Axes axes = {unit(line.box.across())};
    for (uint32_t i = 0; i < count; ++i) {
      const Point offset = axes.from_picture(page.lines[i].box.centre() - line.box.centre());
      if (2 * std::abs(offset.x) < length(line.box.across()) && 3 * std::abs(offset.y) < height)
        OCRC_TRY(contests_.add_holder(i));
    }
    OCRC_TRY(contests_.add_rival(judge_huge, line));
  }
  page.lines.truncate(count);
  return OCRC_OK;
}

Status Stages::weigh_ink(Page& page) {
  if (!weighs_ink(page)) return OCRC_OK;
  OCRC_TRY(ink_.share_out(page.lines.view(), page.turn));
  OCRC_TRY(picture_finder_.find_shapes(ink_, page.lines.view()));
  return picture_finder_.add_marks(ink_, page.lines.view(), page.marks);
}

Status Stages::propose_curves(Page& page) {
  if (!weighs_ink(page) || !takes_ribs(*recognizer_.setup().rec->spec)) return OCRC_OK;
  OCRC_TRY(line_joiner_.propose(page.lines.view(), ink_.cover(), page.segments, contests_));
  return arc_finder_.propose(ink_, page.lines.view(), box_finder_, page.segments, contests_);
}

Status Stages::propose_stacks(Page& page) {
  return stack_joiner_.propose(page.lines.view(), contests_);
}

Status Stages::propose_refits(Page& page) {
  if (!weighs_ink(page)) return OCRC_OK;
  OCRC_TRY(refitter_.propose(
      {ink_, page.lines.view(), page.marks.view(), recognizer_, page.segments, contests_}));
  for (size_t i = 0; i < page.lines.size(); ++i)
    page.lines[i].glyphs = refitter_.line_inks()[i].count - refitter_.line_inks()[i].flat;
  return OCRC_OK;
}

Status Stages::propose_turns(Page& page) {
  return runtime::propose_turns(page.lines.view(), page.turn, contests_);
}

Status Stages::propose_sizes(Page& page) {
  return runtime::propose_sizes(page.lines.view(), transcript(), contests_);
}

Status Stages::settle(Page& page) {
  contests_.pass_scripts(page.lines.view());
  OCRC_TRY(recognizer_.read(contests_.rival_lines()));
  // A crop reads the same whatever shares its call.
  if (!reads_crops_)
    OCRC_TRY(favour_zeros(page.lines, contests_.rival_lines(), *recognizer_.setup().alphabet,
                          recognizer_.transcript()));
  return contests_.settle(transcript(), page.lines);
}

Status Stages::list_unread(Page& page) {
  OCRC_TRY(script_finder_.sort_again(page.lines));
  if (script_finder_.found_any()) OCRC_TRY(read_foreign(page));
  for (uint32_t i = 0; i < page.lines.size(); ++i) {
    Line& line = page.lines[i];
    if (!line.is_unread()) continue;
    ocrc_unread unread{};
    std::memcpy(unread.script, line.script->code()->data(), line.script->code()->size());
    std::memcpy(unread.language, line.script->language()->data(), line.script->language()->size());
    line.box.copy_to(unread.box);
    unread.region = i;
    OCRC_TRY(page.unread.push(unread));
    line.reading = {};
  }
  return OCRC_OK;
}

Status Stages::drop_doubtful(Page& page) {
  if (settings_->line_threshold > 0)
    OCRC_TRY(
        weigh_look_alikes(page.lines, *recognizer_.setup().alphabet, recognizer_.transcript()));
  for (Line& line : page.lines) {
    if (line.reading.text_size == 0 || line.reading.score < settings_->line_threshold) line.drop();
  }
  remove_dropped(page.lines);
  return OCRC_OK;
}

// Boxes keep the frame until they are read: ink that touches a box's edge reads badly.
Status Stages::place(Page& page) {
  const float frame = static_cast<float>(page.sampled.width - page.picture.width) / 2;
  const auto to_caller = [&](Point point) {
    return inside(page.picture, point - Point{frame, frame}) + page.origin;
  };
  for (Line& line : page.lines) {
    for (Point& corner : line.box.corners) corner = to_caller(corner);
  }
  move_segments(page.segments, 0, to_caller);
  const auto move_box = [&](ocrc_point(&box)[4]) {
    for (ocrc_point& corner : box) {
      const Point moved = to_caller({corner.x, corner.y});
      corner = {moved.x, moved.y};
    }
  };
  for (ocrc_mark& mark : page.marks) move_box(mark.box);
  for (ocrc_unread& unread : page.unread) move_box(unread.box);
  return OCRC_OK;
}

Status Stages::order(Page& page) {
  page_lines_.clear();
  outlines_.clear();
  // With room for all, they stay where they are.
  OCRC_TRY(outlines_.reserve(4 * page.segments.size()));
  for (const Line& line : page.lines) {
    const size_t first = outlines_.size();
    if (line.path.is_curve) OCRC_TRY(line.trace_outline(outlines_));
    OCRC_TRY(page_lines_.push({line.box,
                               transcript().text_of(line.reading),
                               {outlines_.data() + first, outlines_.size() - first}}));
  }
  return line_sorter_.sort(page_lines_.view(), page.marks.view(), page.turn, settings_->order,
                           !settings_->has(OCRC_READ_NO_SHAPE), page.order);
}

}  // namespace ocrc::runtime
