#include "sdk/reading/own_text.h"

#include "sdk/engine/handles.h"
#include "sdk/options/read_options.h"
#include "sdk/outputs/unicode.h"
#include "sdk/reading/repeats.h"
#include "sdk/reading/typed_lines.h"

namespace ocrc::sdk {
namespace {

// Elsewhere, what is left of a page without its text would only be misread: rules, boxes, bullets.
bool is_in_unread_area(const Quad& box, const PdfPage& source) {
  Area area;
  for (const ocrc_point corner : box) area.add(corner);
  return std::ranges::any_of(source.typed.unread, [&](const Area& unread) {
    return in_pixels(unread, source.dpi).meets(area);
  });
}

TakenPlaces places_of(const PdfPage& source, bool with_hidden) {
  TakenPlaces places;
  for (const TypedLine& typed : source.typed.lines) {
    if (typed.is_hidden && !with_hidden) continue;
    if (const auto line = line_of(source, typed, {})) places.add(line->box, typed.is_hidden);
  }
  return places;
}

std::vector<Line> own_lines(const PdfPage& source, const TypedChoices& choices) {
  const bool has_hidden = std::ranges::any_of(source.typed.lines, &TypedLine::is_hidden);
  const TakenPlaces visible = has_hidden ? places_of(source, false) : TakenPlaces();
  std::vector<Line> lines;
  lines.reserve(source.typed.lines.size());
  for (const TypedLine& typed : source.typed.lines) {
    const bool may_repeat = typed.is_hidden && !visible.empty();
    TypedChoices own = choices;
    own.words = own.words || may_repeat;
    std::optional<Line> line = line_of(source, typed, own);
    if (!line) continue;
    may_repeat ? visible.add_what_is_new(*std::move(line), lines)
               : lines.push_back(*std::move(line));
  }
  return lines;
}

bool has_wide_characters(std::string_view text) {
  const int width = display_width(text);
  int count = 0;
  for (; !text.empty(); ++count) take_printable(text);
  return width > count;
}

// The way that most of the text runs. Chinese and Japanese run downwards on an upright page too.
uint32_t turn_of(const std::vector<Line>& lines) {
  constexpr float kUprightAdvantage = 1.5F;
  std::array<float, 4> lengths{};
  for (const Line& line : lines) {
    int quarters = quarters_of(angle_of(line.box));
    if (quarters == 1 && has_wide_characters(line.text)) quarters = 0;
    lengths[quarters] += length_of(line.box) * (quarters == 0 ? kUprightAdvantage : 1);
  }
  return 90 * static_cast<uint32_t>(std::ranges::max_element(lengths) - lengths.begin());
}

// Blocks and rows count on from those that the page has.
void add_in_order(std::vector<Line> lines, const ocrc_read_options& options, Page& page) {
  std::vector<ocrc_loose_line> loose(lines.size());
  for (uint32_t i = 0; i < lines.size(); ++i) {
    loose[i] = {.struct_size = sizeof(ocrc_loose_line),
                .text = lines[i].text.data(),
                .text_size = static_cast<uint32_t>(lines[i].text.size()),
                .place = i,
                .block = i,
                .row = i};
    std::ranges::copy(lines[i].box, loose[i].box);
  }
  if ((options.flags & OCRC_READ_NO_ORDER) == 0) {
    check(ocrc_order_lines(loose.data(), static_cast<uint32_t>(loose.size()), page.marks.data(),
                           static_cast<uint32_t>(page.marks.size()), options.order, page.turn));
  }
  const size_t first = page.lines.size();
  const uint32_t first_block = first == 0 ? 0 : page.lines.back().block + 1;
  const uint32_t first_row = first == 0 ? 0 : page.lines.back().row + 1;
  page.lines.resize(first + lines.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    Line& line = page.lines[first + loose[i].place] = std::move(lines[i]);
    line.block = first_block + loose[i].block;
    line.row = first_row + loose[i].row;
    line.vertical = loose[i].vertical != 0;
  }
}

template <typename Box>
ocrc_point centre_of(const Box& box) {
  return {(box[0].x + box[2].x) / 2, (box[0].y + box[2].y) / 2};
}

// A PDF's picture that shows text may be a scan. Its pixels say what rules and pictures it holds.
void look_into_pictures(const std::vector<Line>& read, const std::vector<ocrc_mark>& seen,
                        std::vector<ocrc_mark>& marks) {
  std::vector<Area> scans;
  std::erase_if(marks, [&](const ocrc_mark& mark) {
    const Area area{mark.box[0].x, mark.box[0].y, mark.box[2].x, mark.box[2].y};
    const auto is_inside = [&](const Line& line) { return area.holds(centre_of(line.box)); };
    if (mark.kind != OCRC_MARK_PICTURE || std::ranges::none_of(read, is_inside)) return false;
    scans.push_back(area);
    return true;
  });
  std::ranges::copy_if(seen, std::back_inserter(marks), [&](const ocrc_mark& mark) {
    return std::ranges::any_of(scans,
                               [&](const Area& scan) { return scan.holds(centre_of(mark.box)); });
  });
}

// Letters that are drawn as paths look like a chart, until they are read.
void add_charts(const PdfPage& source, std::span<const std::vector<Line>> regions,
                std::vector<ocrc_mark>& marks) {
  constexpr float kMostText = 0.25F;
  for (const Area& chart : source.typed.charts) {
    const Area area = in_pixels(chart, source.dpi);
    float text = 0;
    for (const std::vector<Line>& lines : regions) {
      for (const Line& line : lines) {
        if (area.holds(centre_of(line.box))) text += length_of(line.box) * height_of(line.box);
      }
    }
    if (text < kMostText * area.width() * area.height())
      marks.push_back(mark_of(OCRC_MARK_PICTURE, area));
  }
}

Area area_of(const ocrc_region& region) {
  const auto left = static_cast<float>(region.left);
  const auto top = static_cast<float>(region.top);
  return {left, top, left + static_cast<float>(region.width),
          top + static_cast<float>(region.height)};
}

}  // namespace

bool uses_own_text(const ReadChoices& choices) {
  return choices.ocr == kOcrAuto && !choices.recognize_only &&
         (choices.skip & OCRC_READ_NO_FINDING) == 0;
}

void merge_lines(const PdfPage& source, const ocrc_result* result, const ReadChoices& choices,
                 Page& page) {
  std::vector<Line> read = result == nullptr ? std::vector<Line>() : lines_of(result, 0);
  if (result != nullptr) look_into_pictures(read, marks_of(result), page.marks);
  const ocrc_read_options options = runtime_options(choices);
  const bool shows_characters =
      choices.words || choices.characters || std::ranges::count(choices.formats, Format::kPdf) != 0;
  TypedChoices typed{(options.flags & OCRC_READ_WORDS) != 0, shows_characters, choices.allow,
                     choices.deny};
  if (result != nullptr) page.unread = unread_of(result, 0);
  const TakenPlaces taken =
      read.empty() && page.unread.empty() ? TakenPlaces() : places_of(source, true);
  std::erase_if(page.unread, [&](const UnreadLine& line) {
    return !is_in_unread_area(line.box, source) || taken.holds(line.box);
  });
  std::vector<std::vector<Line>> regions(std::max<size_t>(1, choices.regions.size()));
  for (size_t i = 0; i < regions.size(); ++i) {
    if (!choices.regions.empty()) typed.region = area_of(choices.regions[i]);
    regions[i] = own_lines(source, typed);
    for (Line& line : regions[i]) line.region = i;
  }
  for (Line& line : read) {
    std::vector<Line>& lines = regions[line.region];
    if (is_in_unread_area(line.box, source)) taken.add_what_is_new(std::move(line), lines);
  }
  add_charts(source, regions, page.marks);
  const bool may_turn = (options.flags & (OCRC_READ_NO_TURNING | OCRC_READ_DETECT_ONLY)) == 0;
  page.turn =
      may_turn ? turn_of(*std::ranges::max_element(regions, {}, &std::vector<Line>::size)) : 0;
  for (std::vector<Line>& lines : regions) add_in_order(std::move(lines), options, page);
  for (Line& line : page.lines) {
    if (!typed.words) line.words.clear();
    if (choices.detect_only) line.text.clear();
  }
}

}  // namespace ocrc::sdk
