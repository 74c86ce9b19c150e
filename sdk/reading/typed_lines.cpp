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
  LineFrame(const PdfPage& page, const TypedLine& line)
      : frame_(line.angle),
        scale_{static_cast<float>(page.dpi.x / kPointsPerInch),
               static_cast<float>(page.dpi.y / kPointsPerInch)},
        size_{static_cast<float>(page.width), static_cast<float>(page.height)} {}

  ocrc_point in_pixels(ocrc_point in_frame) const {
    const ocrc_point point = frame_.to_picture(in_frame);
    // In this order, a NaN becomes zero.
    return {std::min(std::max(0.0F, point.x * scale_.x), size_.x),
            std::min(std::max(0.0F, point.y * scale_.y), size_.y)};
  }
  Quad quad_of(const Area& box) const {
    return {in_pixels({box.left, box.top}), in_pixels({box.right, box.top}),
            in_pixels({box.right, box.bottom}), in_pixels({box.left, box.bottom})};
  }

 private:
  TextFrame frame_;
  ocrc_point scale_;
  ocrc_point size_;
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
                           const LineFrame& frame, bool with_characters) {
  const auto is_space = [&](const Piece& piece) { return text[piece.start] == ' '; };
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  with_characters = with_characters || holds("....") || holds("……") || holds("····");
  std::vector<Word> words;
  words.reserve(std::ranges::count(text, ' ') + 1);
  for (auto first = pieces.begin();
       (first = std::find_if_not(first, pieces.end(), is_space)) != pieces.end();) {
    const auto end = std::find_if(first, pieces.end(), is_space);
    Word& word = words.emplace_back();
    word.text.assign(text, first->start, end[-1].start + end[-1].size - first->start);
    if (with_characters) word.characters.reserve(end - first);
    Area box;
    for (; first != end; ++first) {
      box.add(first->box);
      if (!with_characters) continue;
      word.characters.push_back(
          {text.substr(first->start, first->size), 1, frame.quad_of(first->box)});
    }
    word.score = 1;
    word.box = frame.quad_of(box);
  }
  return words;
}

// It takes a narrow letter and another to tell.
bool has_fixed_width(const std::string& text, const std::vector<Piece>& pieces) {
  const float width = pieces[0].box.width();
  bool has_narrow = false;
  bool has_broad = false;
  for (const Piece& piece : pieces) {
    const char letter = text[piece.start];
    if (letter == ' ') continue;
    if (std::abs(piece.box.width() - width) > 0.04F * width) return false;
    const bool is_narrow = std::string_view("iljtfrI.,;:()").find(letter) != std::string::npos;
    has_narrow = has_narrow || is_narrow;
    has_broad = has_broad || (!is_narrow && letter >= 'A');
  }
  return has_narrow && has_broad;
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
  if (choices.words) line.words = words_of(line.text, pieces, frame, choices.characters);
  line.score = 1;
  line.box = frame.quad_of(box);
  line.origin = Origin::kFile;
  line.font_size = typed.is_hidden ? 0 : typed.font_size;
  line.font_weight = typed.is_hidden ? 0 : typed.font_weight;
  line.has_fixed_width = !typed.is_hidden && has_fixed_width(line.text, pieces);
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
