#include "sdk/reading/typed_lines.h"

#include "sdk/engine/handles.h"

namespace ocrc::sdk {
namespace {

// A character of a line; its text lies in the line's.
struct Piece {
  uint32_t start;
  uint32_t size;
  Area box;
};

class LineFrame {
 public:
  LineFrame(const PdfPage& page, const TypedLine& line) : page_(page), frame_(line.angle) {}

  ocrc_point in_pixels(ocrc_point in_frame) const {
    const ocrc_point point = frame_.to_picture(in_frame);
    const auto scaled = [](float points, double dpi, uint32_t size) {
      // In this order, a NaN becomes zero.
      return std::min(std::max(0.0F, points * static_cast<float>(dpi / kPointsPerInch)),
                      static_cast<float>(size));
    };
    return {scaled(point.x, page_.dpi.x, page_.width), scaled(point.y, page_.dpi.y, page_.height)};
  }
  Quad quad_of(const Area& box) const {
    return {in_pixels({box.left, box.top}), in_pixels({box.right, box.top}),
            in_pixels({box.right, box.bottom}), in_pixels({box.left, box.bottom})};
  }

 private:
  const PdfPage& page_;
  TextFrame frame_;
};

// No character of UTF-8 begins inside another, so bytes can be searched for.
bool is_allowed(std::string_view character, const TypedChoices& choices) {
  const auto is_in = [&](std::string_view list) {
    return list.find(character) != std::string_view::npos;
  };
  return !is_in(choices.deny) &&
         (choices.allow.empty() || character == " " || is_in(choices.allow));
}

void put_in_logical_order(std::string& text, std::vector<Piece>& pieces) {
  constexpr uint8_t kLeadOfHebrew = 0xD6;
  if (std::ranges::none_of(text,
                           [](char byte) { return static_cast<uint8_t>(byte) >= kLeadOfHebrew; }))
    return;
  std::vector<uint32_t> starts;
  starts.reserve(pieces.size());
  for (const Piece& piece : pieces) starts.push_back(piece.start);
  ocrc_loose_line line{.struct_size = sizeof(line),
                       .text = text.data(),
                       .text_size = static_cast<uint32_t>(text.size()),
                       .box = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
                       .starts = starts.data(),
                       .start_count = static_cast<uint32_t>(starts.size())};
  check(ocrc_order_lines(&line, 1, nullptr, 0, OCRC_ORDER_ROWS, 0));
  std::string logical;
  std::vector<Piece> ordered;
  for (const uint32_t start : starts) {
    const Piece& piece = *std::ranges::lower_bound(pieces, start, {}, &Piece::start);
    ordered.push_back({static_cast<uint32_t>(logical.size()), piece.size, piece.box});
    logical.append(text, start, piece.size);
  }
  text = std::move(logical);
  pieces = std::move(ordered);
}

std::vector<Word> words_of(const std::string& text, const std::vector<Piece>& pieces,
                           const LineFrame& frame) {
  const auto is_space = [&](const Piece& piece) { return text[piece.start] == ' '; };
  std::vector<Word> words;
  for (auto first = pieces.begin();
       (first = std::find_if_not(first, pieces.end(), is_space)) != pieces.end();) {
    const auto end = std::find_if(first, pieces.end(), is_space);
    Word& word = words.emplace_back();
    word.characters.reserve(end - first);
    Area box;
    for (; first != end; ++first) {
      word.characters.push_back(
          {text.substr(first->start, first->size), 1, frame.quad_of(first->box)});
      word.text += word.characters.back().text;
      box.add(first->box);
    }
    word.score = 1;
    word.box = frame.quad_of(box);
  }
  return words;
}

}  // namespace

Area in_pixels(const Area& area, const Resolution& dpi) {
  const auto across = static_cast<float>(dpi.x / kPointsPerInch);
  const auto down = static_cast<float>(dpi.y / kPointsPerInch);
  return {across * area.left, down * area.top, across * area.right, down * area.bottom};
}

std::optional<Line> line_of(const PdfPage& page, const TypedLine& typed,
                            const TypedChoices& choices) {
  const LineFrame frame(page, typed);
  Line line;
  std::vector<Piece> pieces;
  pieces.reserve(typed.character_count);
  Area box;
  for (const TypedCharacter& character :
       std::span(page.typed.characters).subspan(typed.first_character, typed.character_count)) {
    const std::string_view text =
        std::string_view(page.typed.text).substr(character.offset, character.size);
    const bool is_space = text == " ";
    if (!is_allowed(text, choices) ||
        (is_space && (line.text.empty() || line.text.back() == ' ')) ||
        (choices.region && !choices.region->holds(frame.in_pixels(character.box.centre())))) {
      continue;
    }
    pieces.push_back({static_cast<uint32_t>(line.text.size()), character.size, character.box});
    line.text += text;
    if (!is_space) box.add(character.box);
  }
  if (pieces.empty()) return std::nullopt;
  if (line.text.back() == ' ' && pieces.back().size == 1) {
    line.text.pop_back();
    pieces.pop_back();
  }
  put_in_logical_order(line.text, pieces);
  if (choices.words) line.words = words_of(line.text, pieces, frame);
  line.score = 1;
  line.box = frame.quad_of(box);
  line.origin = Origin::kFile;
  line.font_size = typed.is_hidden ? 0 : typed.font_size;
  line.font_weight = typed.is_hidden ? 0 : typed.font_weight;
  return line;
}

std::vector<TextSpan> visible_words(const PdfPage& page) {
  std::vector<TextSpan> words;
  for (const TypedLine& typed : page.typed.lines) {
    if (const auto line = typed.is_hidden ? std::nullopt : line_of(page, typed, {.words = true})) {
      words.insert(words.end(), line->words.begin(), line->words.end());
    }
  }
  return words;
}

}  // namespace ocrc::sdk
