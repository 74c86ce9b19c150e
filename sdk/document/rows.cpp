// Measures the lines, gathers them into rows, and finds the edges of each row's column.
#include "sdk/document/draft.h"
#include "sdk/outputs/scripts.h"
#include "sdk/outputs/unicode.h"
#include "sdk/support/median.h"

namespace ocrc::sdk::layout {
namespace {

constexpr float kSizesInBox = 1.25F;  // the usual height of a detected box
constexpr float kBoldStroke = 1.21F;  // times the body's
// In font sizes.
constexpr float kWidestSpace = 1.6F;
constexpr float kWidestGapAfterMarker = 4;
constexpr float kFlush = 0.6F;
constexpr size_t kNeighbours = 5;  // rows, on either side

// The box of a curved line is higher than its letters.
float thickness_of(const Line& line) {
  return line.outline.empty() ? height_of(line.box)
                              : distance(line.outline.front(), line.outline.back());
}

// A detected box's height varies with its letters, and by a pixel or two. Its length varies with
// the font, but hardly in Chinese, and is the better guide the longer it is.
float estimated_size(const Line& line) {
  const float height = thickness_of(line);
  const float by_height = height / kSizesInBox;
  const float ems = ems_of(line.text);
  if (ems < 2) return by_height;
  const float by_length = (length_of(line.box) - 0.25F * height) / ems;
  const bool is_square =
      4 * ems > static_cast<float>(line.text.size()) && is_wide(first_of(line.text));
  if (is_square && std::ranges::count(line.text, ' ') > 2) return by_height;  // gaps of any width
  const float trust = (is_square ? 0.85F : 0.65F) * ems / (ems + 1.5F);
  return by_height * std::pow(std::clamp(by_length / by_height, 0.6F, 1.5F), trust);
}

float weight_of(const Line& line, const LineShape& shape) {
  return length_of(line.box) / shape.size;
}

void find_bold_strokes(Draft& draft) {
  const Page& page = draft.page;
  std::vector<float> widths(page.lines.size());
  std::vector<WeightedValue> usual;
  for (size_t i = 0; i < widths.size(); ++i) {
    const Line& line = page.lines[i];
    if (draft.lines[i].is_typed || draft.lines[i].is_taken || line.text.size() < 3) continue;
    widths[i] = stroke_width(*page.pixels, line.box) / draft.lines[i].size;
    if (widths[i] > 0) usual.push_back({widths[i], weight_of(line, draft.lines[i])});
  }
  const float least = kBoldStroke * weighted_median(std::move(usual));
  for (size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] > least) draft.lines[i].is_bold = true;
  }
}

Area turned_back(Area area, int quarters) {
  for (; quarters > 0; --quarters) area = {area.top, -area.right, area.bottom, -area.left};
  return area;
}

bool is_mostly_right_to_left(const Page& page) {
  return 2 * std::ranges::count_if(page.lines, starts_right_to_left, &Line::text) >
         std::ssize(page.lines);
}

// Word's second bullet is a letter, set well apart.
bool is_lone_bullet(const Row& row) { return row.text == "o" || row.text == "§"; }

void add_to_row(const Draft& draft, uint32_t index, const Area& box, Row& row) {
  const LineShape& shape = draft.lines[index];
  const Line& line = draft.page.lines[index];
  if (!row.lines.empty()) {
    const float gap = -overlap_of(row.box, box) / std::max(row.size, shape.size);
    if (is_lone_bullet(row)) row.marker = {Marker::kBullet, 0, uint32_t{'o'} << 8};
    if (is_lone_bullet(row)) row.marker.size = static_cast<uint32_t>(row.text.size());
    const bool follows_marker = row.lines.size() == 1 && gap < kWidestGapAfterMarker &&
                                row.text.size() < 12 &&
                                (row.text.find_first_not_of("0123456789.") == std::string::npos ||
                                 row.marker.size == row.text.size() ||
                                 marker_of(row.text + " Word").size == row.text.size());
    const bool follows_label = row.lines.size() == 1 && gap < kWidestGapAfterMarker &&
                               box.width() > 15 * shape.size &&
                               (row.text.size() <= 4 || opens_caption(row.text));
    const bool is_apart = gap > kWidestSpace && !follows_marker && !follows_label;
    row.has_gap = row.has_gap || is_apart;
    const bool is_unspaced = gap < 0.3F && is_written_without_spaces(first_of(line.text)) &&
                             is_written_without_spaces(last_of(row.text));
    const bool follows_drop_cap = row.lines.size() == 1 && row.size > 1.8F * shape.size &&
                                  gap < 1 && words_in(row.text).letters == 1 &&
                                  words_in(row.text).others == 1 && starts_in_lower_case(line.text);
    if (!is_unspaced && !follows_drop_cap) row.text += is_apart ? '\t' : ' ';
  }
  // The longest line speaks for the row.
  if (row.lines.empty() || box.width() > 0.5F * row.box.width()) {
    row.size = shape.size;
    row.is_typed = shape.is_typed;
    row.is_bold = shape.is_bold;
  }
  row.lines.push_back(index);
  row.text += printable(line.text);
  row.place.add(shape.place);
  row.box.add(box);
}

// The rows just above and below, in the same column and in much the same size.
void find_edges(std::span<Row> column) {
  for (size_t i = 0; i < column.size(); ++i) {
    Row& row = column[i];
    row.margin = row.box.left;
    row.edge = row.box.right;
    int flush = 0;
    const size_t end = std::min(column.size(), i + kNeighbours + 1);
    for (size_t k = i - std::min(i, kNeighbours); k < end; ++k) {
      const Row& other = column[k];
      if (k == i || other.has_gap || ratio_of(other.size, row.size) > 1.3F) continue;
      row.margin = std::min(row.margin, other.box.left);
      row.edge = std::max(row.edge, other.box.right);
      if (std::abs(other.box.right - row.box.right) < kFlush * row.size) {
        flush += k + 1 == i || k == i + 1 ? 2 : 1;
      }
    }
    row.is_justified = flush >= 3 && row.box.width() > 7 * row.size;
  }
}

}  // namespace

Area Draft::place_of(const Quad& box) const {
  const auto [left, top, right, bottom] = bounds_in(frame, box);
  return {left, top, right, bottom};
}

Quad Draft::box_of(const Area& place) const {
  return {frame.to_picture({place.left, place.top}), frame.to_picture({place.right, place.top}),
          frame.to_picture({place.right, place.bottom}),
          frame.to_picture({place.left, place.bottom})};
}

const Area* Draft::rule_between(float top, float bottom, const Area& place) const {
  for (auto rule = std::ranges::lower_bound(rules, top, {}, &Area::top);
       rule != rules.end() && rule->top < bottom; ++rule) {
    if (overlap_of(*rule, place) > 0) return &*rule;
  }
  return nullptr;
}

void measure_lines(Draft& draft) {
  const Page& page = draft.page;
  std::vector<WeightedValue> skews;
  skews.reserve(page.lines.size());
  draft.lines.resize(page.lines.size());
  for (size_t i = 0; i < page.lines.size(); ++i) {
    const float angle = angle_of(page.lines[i].box);
    skews.push_back({skew_of(angle), length_of(page.lines[i].box)});
    draft.lines[i].quarters = (quarters_of(angle) + 4 - static_cast<int>(page.turn / 90)) % 4;
  }
  draft.skew = weighted_median(std::move(skews));
  draft.frame = TextFrame(static_cast<float>(page.turn) / 90 * kQuarterTurn + draft.skew);
  const auto width = static_cast<float>(page.width);
  const auto height = static_cast<float>(page.height);
  draft.sheet = draft.place_of({{{0, 0}, {width, 0}, {width, height}, {0, height}}});

  for (size_t i = 0; i < page.lines.size(); ++i) {
    const Line& line = page.lines[i];
    LineShape& shape = draft.lines[i];
    shape.place = draft.place_of(line.box);
    shape.is_typed = line.font_size > 0 && page.dpi;
    shape.size = std::max(
        1.0F, shape.is_typed ? line.font_size * static_cast<float>(page.dpi->y / kPointsPerInch)
                             : estimated_size(line));
    shape.is_bold = line.font_weight > 500;
    const Area& place = shape.place;
    if (is_typed_rule(line.text))
      draft.rules.push_back({place.left, place.bottom, place.right, place.bottom});
  }
  for (const ocrc_mark& mark : page.marks) {
    const Area place = draft.place_of(std::to_array(mark.box));
    if (mark.kind == OCRC_MARK_RULE && place.width() > place.height()) draft.rules.push_back(place);
  }
  std::ranges::sort(draft.rules, {}, &Area::top);
}

void measure_body(Draft& draft) {
  if (draft.page.pixels != nullptr) find_bold_strokes(draft);
  std::vector<WeightedValue> sizes;
  sizes.reserve(draft.lines.size());
  float boldness = 0;
  for (size_t i = 0; i < draft.lines.size(); ++i) {
    const LineShape& shape = draft.lines[i];
    // Tables count only on a page that has little else.
    const float weight = weight_of(draft.page.lines[i], shape) * (shape.is_taken ? 0.25F : 1);
    sizes.push_back({shape.size, weight});
    boldness += shape.is_bold ? weight : -2 * weight;
  }
  draft.body_size = sizes.empty() ? draft.sheet.height() / 70 : weighted_median(std::move(sizes));
  draft.is_body_bold = boldness > 0;
}

void gather_rows(Draft& draft) {
  const std::vector<Line>& lines = draft.page.lines;
  const bool is_mirrored = is_mostly_right_to_left(draft.page);
  std::vector<Row>& rows = draft.rows;
  rows.reserve(lines.size());
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const LineShape& shape = draft.lines[i];
    if (shape.is_taken) continue;
    // The bounds of a line that slopes are higher than the line.
    Area box = turned_back(shape.place, shape.quarters);
    const float middle = box.centre().y;
    box.top = middle - thickness_of(lines[i]) / 2;
    box.bottom = 2 * middle - box.top;
    if (is_mirrored) box = {-box.right, box.top, -box.left, box.bottom};
    const auto joins = [&](const Row& row) {
      // A raised number may have been given a row of its own.
      const bool is_beside = std::abs(box.left - row.box.right) < shape.size &&
                             row.text.size() < 4 &&
                             row.box.within(box).height() > 0.3F * row.box.height();
      return row.quarters == shape.quarters &&
             (is_beside || lines[row.lines.back()].row == lines[i].row);
    };
    if (rows.empty() || !joins(rows.back())) {
      const float slope = skew_of(angle_of(lines[i].box) - draft.skew);
      rows.push_back({.slope = is_mirrored ? -slope : slope,
                      .quarters = shape.quarters,
                      .region = lines[i].region});
    }
    add_to_row(draft, i, box, rows.back());
  }
  for (Row& row : rows) {
    if (row.marker.family == Marker::kNone) row.marker = marker_of(row.text);
    if (row.marker.family != Marker::kNone || row.is_typed || is_mirrored ||
        draft.page.pixels == nullptr || row.quarters != 0)
      continue;
    if (const auto reach = bullet_before(*draft.page.pixels, lines[row.lines[0]].box, row.size)) {
      row.marker = {Marker::kBullet, 0, U'•' << 8};
      row.box.left -= *reach;
    }
  }
  for (size_t first = 0, end = 1; first < rows.size(); first = end++) {
    for (Area column = rows[first].box; end < rows.size(); ++end) {
      Row last{.box = rows[end - 1].box};
      // A short row need not reach over the next, but the one before it does.
      last.box.left = std::min(last.box.left, column.left);
      last.box.right = std::max(last.box.right, column.right);
      last.quarters = rows[end - 1].quarters;
      last.region = rows[end - 1].region;
      if (!is_under(last, rows[end])) break;
      column = rows[end - 1].box;
    }
    find_edges(std::span(rows).subspan(first, end - first));
  }
}

BlockRow block_row_of(Row& row, const Page& page) {
  BlockRow made{.text = std::move(row.text)};
  for (const uint32_t line : row.lines) made.parts.push_back(whole_line(page, line));
  return made;
}

bool is_under(const Row& upper, const Row& lower) {
  return upper.quarters == lower.quarters && upper.region == lower.region &&
         overlap_of(upper.box, lower.box) > -lower.size &&
         lower.box.centre().y > upper.box.centre().y;
}

// Where the two overlap, since the lines of a photo need not be parallel.
float pitch_between(const Row& upper, const Row& lower) {
  const float x = upper.box.within(lower.box).centre().x;
  const auto height_at_x = [x](const Row& row) {
    return row.box.centre().y + row.slope * (x - row.box.centre().x);
  };
  return height_at_x(lower) - height_at_x(upper);
}

}  // namespace ocrc::sdk::layout
