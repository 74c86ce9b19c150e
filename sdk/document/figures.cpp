// Pictures with their labels, and display formulas. A figure's text is left out of the prose, so
// where there is doubt, the text is not the figure's.
#include "sdk/document/draft.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk::layout {
namespace {

constexpr size_t kMostPictures = 256;  // bounds the cost
// Shares of a picture's area, or of the page's.
constexpr float kMostOfPage = 0.7F;
constexpr float kMostText = 0.25F;
constexpr float kMostTable = 0.4F;
// In the body's font size.
constexpr float kSmallestFigure = 3;
constexpr float kLargestLabel = 1.4F;
constexpr float kFarthestTick = 1.5F;

float area_of(const Area& area) { return area.is_empty() ? 0 : area.width() * area.height(); }

// A figure illustrates sentences, or has a caption. A street, or a form's frame, does neither.
bool has_text_beside(const Draft& draft, const Area& place) {
  int sentences = 0;
  for (size_t i = 0; i < draft.lines.size(); ++i) {
    if (place.holds(draft.lines[i].place.centre())) continue;
    const Line& line = draft.page.lines[i];
    if (line.origin == Origin::kFile || opens_caption(line.text)) return true;
    sentences += words_in(line.text).count >= kWordsInSentence ? 1 : 0;
  }
  return sentences >= 2;
}

// Else it is a background, a frame or a scan.
bool is_figure(const Draft& draft, const std::vector<Table>& tables, const Area& place) {
  float text = 0;
  int sentences = 0;
  size_t lines = 0;
  for (size_t i = 0; i < draft.lines.size(); ++i) {
    if (!place.holds(draft.lines[i].place.centre())) continue;
    ++lines;
    text += area_of(draft.lines[i].place);
    sentences += words_in(draft.page.lines[i].text).count >= kWordsInSentence ? 1 : 0;
  }
  const auto fills = [&](const Table& table) {
    const Area whole = draft.place_of(table.box);
    return area_of(whole.within(place)) > kMostTable * area_of(place);
  };
  if (lines == 0) return std::ranges::none_of(tables, fills);
  return area_of(place) < kMostOfPage * area_of(draft.sheet) && has_text_beside(draft, place) &&
         text < kMostText * area_of(place) && sentences < 4 && std::ranges::none_of(tables, fills);
}

std::vector<Area> figure_places(const Draft& draft, const std::vector<Table>& tables) {
  std::vector<Area> pictures;
  for (const ocrc_mark& mark : draft.page.marks) {
    if (mark.kind != OCRC_MARK_PICTURE) continue;
    const Area place = draft.place_of(std::to_array(mark.box)).within(draft.sheet);
    if (std::min(place.width(), place.height()) > kSmallestFigure * draft.body_size) {
      pictures.push_back(place);
    }
  }
  std::ranges::stable_sort(pictures, std::greater(), area_of);
  pictures.resize(std::min(pictures.size(), kMostPictures));
  std::vector<Area> figures;
  for (const Area& picture : pictures) {
    const bool is_background =
        !draft.lines.empty() && area_of(picture) > kMostOfPage * area_of(draft.sheet);
    if (is_background || !is_figure(draft, tables, picture)) continue;
    const auto larger = std::ranges::find_if(figures, [&](const Area& figure) {
      return area_of(figure.within(picture)) > 0.3F * area_of(picture);
    });
    larger == figures.end() ? figures.push_back(picture) : larger->add(picture);
  }
  return figures;
}

bool is_label(const Draft& draft, uint32_t index, const Area& figure) {
  const LineShape& shape = draft.lines[index];
  const float reach = kFarthestTick * draft.body_size;
  if (shape.is_taken || !figure.grown(reach).meets(shape.place)) return false;
  const std::string& text = draft.page.lines[index].text;
  if (opens_caption(text) || opens_note(text)) return false;
  const Words words = words_in(text);
  if (area_of(shape.place.within(figure)) > 0.7F * area_of(shape.place)) {
    return words.count == 0 ||
           (shape.size < kLargestLabel * draft.body_size &&
            (words.count < kWordsInSentence || shape.size < 0.9F * draft.body_size));
  }
  // The numbers along an axis, and its title if that is turned.
  const bool is_alongside = figure.grown(4 * reach).holds({shape.place.left, shape.place.top}) &&
                            figure.grown(4 * reach).holds({shape.place.right, shape.place.bottom});
  return is_alongside && shape.size < 1.1F * draft.body_size &&
         ((words.letters == 0 && !ends_sentence(text) && marker_of(text).size == 0) ||
          (shape.quarters != 0 && !draft.page.lines[index].vertical));
}

// A limit, a fraction's half or a number, which is a formula only beside one.
bool is_fragment(const Row& row) {
  const Words words = words_in(row.text);
  return words.others >= 8 * words.count || (words.count == 1 && words.letters <= 4);
}

bool is_numbered(const Row& row) {
  return is_formula_number(std::string_view(row.text).substr(row.text.find_last_of(" \t") + 1));
}

// Not a sentence, a section's heading or an item.
bool may_be_label(const Draft& draft, const Passage& passage) {
  if (!passage.is(BlockType::kParagraph) || passage.block.looks.margin == InMargin::kApart)
    return false;
  const auto is_body = [&](const Row& row) {
    const Words words = words_in(row.text);
    const bool is_small = row.size < 0.9F * draft.body_size || row.quarters != 0;
    return (words.count >= kWordsInSentence && !row.has_gap && !is_small) ||
           (words.count >= 3 && ends_sentence(row.text)) || is_typed_rule(row.text) ||
           (words.count > 0 && row.marker.family == Marker::kSection);
  };
  return std::ranges::none_of(passage.rows, is_body);
}

// The passages beside a caption that make a chart: from `start` on, as far as the last with a
// number of an axis, or a picture.
std::vector<Passage*> chart_from(Draft& draft, size_t start, ptrdiff_t step) {
  constexpr int kFewestTicks = 4;
  std::vector<Passage*> parts;
  size_t kept = 0;
  int ticks = 0;
  bool has_picture = false;
  for (size_t i = start; i < draft.passages.size(); i += step) {
    Passage& passage = draft.passages[i];
    const bool is_picture = passage.is(BlockType::kFigure);
    if (!passage.rows.empty() && opens_note(passage.rows[0].text)) {
      if (parts.empty()) continue;
      break;
    }
    if (!is_picture && !may_be_label(draft, passage)) break;
    parts.push_back(&passage);
    const auto own = std::ranges::count_if(
        passage.rows, [](const Row& row) { return words_in(row.text).letters < 2; });
    ticks += static_cast<int>(own);
    has_picture = has_picture || is_picture;
    const auto is_scattered = [](const Row& row) { return row.has_gap || row.quarters != 0; };
    if (own > 0 || is_picture || std::ranges::any_of(passage.rows, is_scattered))
      kept = parts.size();
  }
  parts.resize(ticks >= (has_picture ? 1 : kFewestTicks) ? kept : 0);
  return parts;
}

}  // namespace

// A chart may have no mark, or one that misses some of it. Its caption says that it is there.
void gather_labels(Draft& draft) {
  std::vector<Passage>& passages = draft.passages;
  for (size_t i = 0; i < passages.size(); ++i) {
    if (!passages[i].is(BlockType::kCaption) ||
        caption_of(passages[i].rows[0].text) != Caption::kFigure)
      continue;
    std::vector<Passage*> parts = chart_from(draft, i - 1, -1);
    std::ranges::reverse(parts);
    if (parts.empty()) parts = chart_from(draft, i + 1, 1);
    if (parts.empty()) continue;
    Passage figure{.block = {.type = BlockType::kFigure}};
    for (Passage* part : parts) {
      figure.place.add(part->place);
      std::ranges::move(part->block.rows, std::back_inserter(figure.block.rows));
      for (Row& row : part->rows) figure.block.rows.push_back(block_row_of(row, draft.page));
      *part = {.block = {.type = BlockType::kTable}};
    }
    *parts[0] = std::move(figure);
  }
  std::erase_if(passages, [](const Passage& passage) { return passage.place.is_empty(); });
}

std::vector<Passage> take_figures(Draft& draft, const std::vector<Table>& tables) {
  std::vector<Passage> figures;
  for (const Area& picture : figure_places(draft, tables)) {
    Passage& figure = figures.emplace_back(Block{.type = BlockType::kFigure});
    figure.place = picture;
    std::vector<BlockRow>& rows = figure.block.rows;
    for (uint32_t i = 0; i < draft.lines.size(); ++i) {
      if (!is_label(draft, i, picture)) continue;
      const Line& line = draft.page.lines[i];
      draft.lines[i].is_taken = true;
      figure.place.add(draft.lines[i].place);
      if (rows.empty() || draft.page.lines[rows.back().parts[0].line].row != line.row) {
        rows.emplace_back();
      } else {
        rows.back().text += '\t';
      }
      rows.back().parts.push_back(whole_line(draft.page, i));
      rows.back().text += printable(line.text);
    }
  }
  return figures;
}

void mark_formulas(Draft& draft) {
  const std::span<Row> rows = draft.rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    if (row.type != BlockType::kParagraph || !reads_as_formula(row.text)) continue;
    // It must be displayed: numbered, or indented from the sentences round it.
    const auto is_indented_from = [&](const Row& other) {
      return other.box.left < row.box.left - 1.2F * row.size &&
             overlap_of(other.box, row.box) > 0 && words_in(other.text).count >= kWordsInSentence;
    };
    const size_t first = i - std::min<size_t>(i, 8);
    const auto near = rows.subspan(first, std::min(rows.size(), i + 9) - first);
    const bool is_item = row.marker.family != Marker::kNone && row.marker.family != Marker::kDash;
    if (!is_numbered(row) && (is_item || std::ranges::none_of(near, is_indented_from))) continue;
    row.type = BlockType::kFormula;
    for (const ptrdiff_t step : {-1, 1}) {
      Area formula = row.box;
      for (size_t k = i + step; k < rows.size() && rows[k].type == BlockType::kParagraph;
           k += step) {
        const Area& box = rows[k].box;
        const float gap = std::max(box.top - formula.bottom, formula.top - box.bottom);
        if (gap > 0.6F * row.size || box.left < row.margin + row.size || !is_fragment(rows[k]))
          break;
        rows[k].type = BlockType::kFormula;
        formula.add(box);
      }
    }
  }
}

}  // namespace ocrc::sdk::layout
