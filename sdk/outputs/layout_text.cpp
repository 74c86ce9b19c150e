// Text on a grid of characters, placed as on the page once its turn and skew are taken out.
#include "sdk/outputs/text_document.h"
#include "sdk/outputs/unicode.h"
#include "sdk/support/median.h"

namespace ocrc::sdk {
namespace {

constexpr int kGapCells = 2;            // the least between neighbours, to tell it from a space
constexpr int kMaxFigureCells = 24;     // a longer text that ends flush is prose, not a figure
constexpr long kMaxBlankRows = 3;       // in one gap
constexpr float kMaxLinePitch = 1.6F;   // in heights of a line; more is a blank row
constexpr float kEdgeTolerance = 0.8F;  // in cells: edges this close are meant to align

// A line, or a part of one that stands well apart.
struct Piece {
  std::string text;
  Bounds bounds;
  int cells = display_width(text);
  size_t row = 0;

  float middle() const { return (bounds.top + bounds.bottom) / 2; }
  float height() const { return bounds.bottom - bounds.top; }
};

// The angle of most of the text.
float main_angle(const std::vector<Line>& lines) {
  std::array<float, 4> lengths{};
  std::vector<WeightedValue> skews;
  for (const Line& line : lines) {
    const float angle = angle_of(line.box);
    lengths[quarters_of(angle)] += length_of(line.box);
    skews.push_back({skew_of(angle), length_of(line.box)});
  }
  lengths[0] *= 1.5F;  // a page is laid out as it lies unless clearly more text runs another way
  const auto quarters = std::ranges::max_element(lengths) - lengths.begin();
  return static_cast<float>(quarters) * kQuarterTurn + weighted_median(std::move(skews));
}

// The detector may join neighbouring cells of a table in one line.
void add_pieces(const Line& line, const TextFrame& frame, std::vector<Piece>& pieces) {
  Bounds bounds = bounds_in(frame, line.box);
  const float right = bounds.right;
  std::string_view text = line.text;
  size_t word_end = 0;
  for (size_t i = 0; i + 1 < line.words.size() && !starts_right_to_left(line.text); ++i) {
    word_end = text.find(line.words[i].text, word_end) + line.words[i].text.size();
    const float gap_start = bounds_in(frame, line.words[i].box).right;
    const float gap_end = bounds_in(frame, line.words[i + 1].box).left;
    if (gap_end - gap_start < 1.5F * height_of(line.box)) continue;
    bounds.right = gap_start;
    pieces.push_back({printable(text.substr(0, word_end)), bounds});
    bounds.left = gap_end;
    text.remove_prefix(text.find(line.words[i + 1].text, word_end));
    word_end = 0;
  }
  bounds.right = right;
  if (!text.empty()) pieces.push_back({printable(text), bounds});
}

std::vector<Piece> pieces_of(const std::vector<Line>& lines) {
  const TextFrame frame(main_angle(lines));
  std::vector<Piece> pieces;
  for (const Line& line : lines) add_pieces(line, frame, pieces);
  // Vertical lines become rows, the rightmost at the top, unless they are read from the left.
  if (pieces.size() > 1 && std::ranges::all_of(lines, &Line::vertical) &&
      pieces.front().middle() > pieces.back().bounds.bottom) {
    for (Piece& piece : pieces) {
      piece.bounds = {piece.bounds.left, -piece.bounds.bottom, piece.bounds.right,
                      -piece.bounds.top};
    }
  }
  return pieces;
}

// Gives each piece its row, and returns the number of rows.
size_t assign_rows(std::vector<Piece>& pieces) {
  std::ranges::stable_sort(pieces, {}, &Piece::middle);
  std::vector<const Piece*> leaders;  // the first piece of each row that has any
  std::vector<WeightedValue> steps;
  std::vector<WeightedValue> heights;
  for (Piece& piece : pieces) {
    heights.push_back({piece.height()});
    const Piece* leader = leaders.empty() ? nullptr : leaders.back();
    const float step = leader != nullptr ? piece.middle() - leader->middle() : 0;
    if (leader == nullptr || step > std::min(piece.height(), leader->height()) / 2) {
      if (leader != nullptr) steps.push_back({step});
      leaders.push_back(&piece);
    }
    piece.row = leaders.size() - 1;
  }

  const float height = std::max(1.0F, weighted_median(std::move(heights)));
  const float pitch = std::clamp(weighted_median(steps), height, kMaxLinePitch * height);
  std::vector<size_t> with_blanks{0};
  for (const WeightedValue& step : steps) {
    const long rows = std::clamp(std::lround(step.value / pitch), 1L, kMaxBlankRows + 1);
    with_blanks.push_back(with_blanks.back() + rows);
  }
  for (Piece& piece : pieces) piece.row = with_blanks[piece.row];
  return with_blanks.back() + 1;
}

float cell_width(const std::vector<Piece>& pieces) {
  std::vector<WeightedValue> widths;
  for (const Piece& piece : pieces) {
    const auto cells = static_cast<float>(std::max(1, piece.cells));
    widths.push_back({(piece.bounds.right - piece.bounds.left) / cells, cells});
  }
  return std::max(1.0F, weighted_median(std::move(widths)));
}

// Pieces that start, or that end, at one place across the page.
struct TabStop {
  float x;
  bool flush_right;
  std::vector<size_t> pieces;
};

std::vector<TabStop> shared_edges(const std::vector<Piece>& pieces, bool right, float cell) {
  std::vector<std::pair<float, size_t>> edges;
  for (size_t i = 0; i < pieces.size(); ++i) {
    edges.emplace_back(right ? pieces[i].bounds.right : pieces[i].bounds.left, i);
  }
  std::ranges::sort(edges);
  std::vector<TabStop> stops;
  float previous = 0;
  for (const auto& [x, piece] : edges) {
    const float tolerance = kEdgeTolerance * cell;
    if (stops.empty() || x - previous > tolerance || x - stops.back().x > 2 * tolerance) {
      stops.push_back({x, right});
    }
    stops.back().pieces.push_back(piece);
    previous = x;
  }
  return stops;
}

// A phrase in a column of its own may end at another column's edge by chance.
bool may_be_flush_right(const Piece& piece, size_t sharing_left) {
  if (starts_right_to_left(piece.text)) return true;
  const bool phrase = piece.text.find(' ') != std::string::npos &&
                      piece.text.find_first_of("0123456789") == std::string::npos;
  return piece.cells <= kMaxFigureCells && (!phrase || sharing_left < 3);
}

// From left to right. Each piece is in one: at whichever of its edges more others share.
std::vector<TabStop> tab_stops(const std::vector<Piece>& pieces, float cell) {
  std::vector<TabStop> stops = shared_edges(pieces, false, cell);
  std::vector<size_t> sharing_left(pieces.size());
  for (const TabStop& stop : stops) {
    for (const size_t i : stop.pieces) sharing_left[i] = stop.pieces.size();
  }
  std::vector<TabStop> right_stops = shared_edges(pieces, true, cell);
  std::vector<bool> flush_right(pieces.size());
  for (const TabStop& stop : right_stops) {
    for (const size_t i : stop.pieces) {
      flush_right[i] =
          stop.pieces.size() > sharing_left[i] && may_be_flush_right(pieces[i], sharing_left[i]);
    }
  }
  std::ranges::move(right_stops, std::back_inserter(stops));
  for (TabStop& stop : stops) {
    std::erase_if(stop.pieces, [&](size_t i) { return flush_right[i] != stop.flush_right; });
    // Where the previous piece of a row ends, the next may start: so a right edge sorts earlier.
    if (stop.flush_right) stop.x -= kEdgeTolerance * cell;
  }
  std::ranges::stable_sort(stops, {}, &TabStop::x);
  return stops;
}

struct Row {
  std::string text;
  int cells = 0;

  int first_free() const { return text.empty() ? 0 : cells + kGapCells; }
};

std::string lay_out(const Page& page, const PageTree& /*tree*/) {
  std::vector<Piece> pieces = pieces_of(page.lines);
  if (pieces.empty()) return {};
  std::vector<Row> rows(assign_rows(pieces));
  const float cell = cell_width(pieces);
  float margin = Bounds::kFar;
  for (const Piece& piece : pieces) margin = std::min(margin, piece.bounds.left);

  for (const TabStop& stop : tab_stops(pieces, cell)) {
    const auto lead = [&](const Piece& piece) { return stop.flush_right ? piece.cells : 0; };
    // If one piece does not fit, the whole column moves, and so stays aligned.
    int column = static_cast<int>(std::lround((stop.x - margin) / cell));
    for (const size_t i : stop.pieces) {
      column = std::max(column, rows[pieces[i].row].first_free() + lead(pieces[i]));
    }
    for (const size_t i : stop.pieces) {
      Row& row = rows[pieces[i].row];
      const int start = std::max(row.first_free(), column - lead(pieces[i]));
      row.text.append(start - row.cells, ' ').append(pieces[i].text);
      row.cells = start + pieces[i].cells;
    }
  }
  std::string text;
  for (const Row& row : rows) text.append(row.text).push_back('\n');
  return text;
}

}  // namespace

TextDocument layout_text() { return {.page = lay_out, .between_pages = "\f"}; }

}  // namespace ocrc::sdk
