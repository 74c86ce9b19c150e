#include "sdk/outputs/pdf/text_layer.h"

#include <utility>

#include "sdk/outputs/append.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

constexpr float kMinWidth = 0.5F;   // pixels: readers drop text that has none
constexpr float kMinSpace = 0.22F;  // of the font's size: Poppler joins words within 0.2

// Glyphs that share a stretch of the line evenly. It reaches to the start of the next.
struct Run {
  float start;
  bool wide;
  std::u32string codes;
};

template <typename Span>
std::vector<std::pair<Bounds, const Span*>> from_left(const std::vector<Span>& spans,
                                                      const TextFrame& frame) {
  std::vector<std::pair<Bounds, const Span*>> sorted;
  for (const Span& span : spans) sorted.emplace_back(bounds_in(frame, span.box), &span);
  std::ranges::stable_sort(sorted, {}, [](const auto& one) { return one.first.left; });
  return sorted;
}

// In the order seen, since readers reverse right-to-left text themselves. A run for each character
// would be more exact, but readers would then split words.
std::vector<Run> runs_of(const Word& word, const TextFrame& frame) {
  std::vector<Run> runs;
  for (const auto& [bounds, character] : from_left(word.characters, frame)) {
    const bool wide = display_width(character->text) > 1;
    for (std::string_view text = character->text; !text.empty();) {
      const char32_t code = take_printable(text);
      if (runs.empty() || runs.back().wide != wide ||
          plane_of(runs.back().codes[0]) != plane_of(code)) {
        runs.push_back({bounds.left, wide});
      }
      runs.back().codes += code;
    }
  }
  return runs;
}

// PDFium cannot tell which way a lone glyph runs, and may take it for the start of a line.
std::vector<Run> without_lone_glyphs(const std::vector<Run>& runs) {
  std::vector<Run> joined;
  for (const Run& run : runs) {
    const bool joins = !joined.empty() &&
                       plane_of(joined.back().codes[0]) == plane_of(run.codes[0]) &&
                       (joined.back().codes.size() == 1 ||
                        (run.codes.size() == 1 && &run != &runs.back()));  // a space follows that
    joins ? void(joined.back().codes += run.codes) : joined.push_back(run);
  }
  return joined;
}

class TextLayer {
 public:
  TextLayer(uint32_t page_height, const LayerSettings& settings, UsedBlocks& used)
      : page_height_(static_cast<float>(page_height)), settings_(settings), used_(used) {}

  void add(const Line& line) {
    if (line.words.empty()) return;
    if (!line.outline.empty()) return add_along_curve(line);
    const float angle = angle_of(line.box);
    size_ = std::max(1.0F, height_of(line.box));
    plane_.reset();
    const bool upside_down = (quarters_of(angle) + 4 - settings_.turn / 90) % 4 == 2;
    upside_down ? add_in_one_piece(line, angle) : add_word_by_word(line, angle);
  }

  std::string finish() { return std::move(operators_ += "ET\n"); }

 private:
  // Each word lies straight, at its own slant. So does each glyph of a word that is itself bent.
  void add_along_curve(const Line& line) {
    constexpr float kMostBend = 0.5F;  // radians
    for (const Word& word : line.words) {
      const float bend = angle_of(word.characters.back().box) - angle_of(word.characters[0].box);
      if (std::abs(std::remainder(bend, 4 * kQuarterTurn)) <= kMostBend) {
        add({word, false, 0, 0, {word}});
        continue;
      }
      for (const TextSpan& character : word.characters) {
        ends_word_ = &character == &word.characters.back();
        add({character, false, 0, 0, {{character, {character}}}});
      }
    }
  }

  // Each word ends in a space; the last too, for readers that would join this line to the next.
  void add_word_by_word(const Line& line, float angle) {
    const TextFrame frame(angle);
    const auto words = from_left(line.words, frame);
    for (size_t i = 0; i < words.size(); ++i) {
      auto [bounds, word] = words[i];
      if (i + 1 < words.size()) {
        const float before_space = words[i + 1].first.left - kMinSpace * size_;
        bounds.right = std::clamp(before_space, (bounds.left + bounds.right) / 2, bounds.right);
      }
      move_to_word(bounds, angle);
      const std::vector<Run> runs = without_lone_glyphs(runs_of(*word, frame));
      for (size_t k = 0; k < runs.size(); ++k) {
        const bool last = k + 1 == runs.size();
        const float width = (last ? bounds.right : runs[k + 1].start) - runs[k].start;
        set_glyph_width(std::max(kMinWidth, width) / static_cast<float>(runs[k].codes.size()));
        show(last && ends_word_ ? runs[k].codes + U' ' : runs[k].codes);
      }
      end_piece();
    }
  }

  // PDFium sorts the pieces of a row from the left, which would reverse these words. In one piece
  // all glyphs are equally wide, so the words lie less exactly.
  void add_in_one_piece(const Line& line, float angle) {
    const TextFrame frame(angle);
    std::vector<Run> words;
    float ink = 0;
    float glyphs = 0;
    for (const auto& [bounds, word] : from_left(line.words, frame)) {
      words.push_back({bounds.left});
      for (const Run& run : runs_of(*word, frame)) words.back().codes += run.codes;
      ink += bounds.right - bounds.left;
      glyphs += static_cast<float>(words.back().codes.size());
    }
    const float glyph = std::max(kMinWidth, ink / std::max(1.0F, glyphs));
    Bounds whole = bounds_in(frame, line.box);
    float pen = whole.left = words[0].start;
    move_to_word(whole, angle);
    set_glyph_width(glyph);
    for (const Run& word : words) {
      const float step = std::max(word.start - pen, std::min(0.0F, kMinSpace * size_ - glyph));
      if (in_piece_) append_operand(-1000 * kGlyphWidth * step / glyph, 0);
      pen += (in_piece_ ? step : 0) + glyph * static_cast<float>(word.codes.size() + 1);
      show(ends_word_ ? word.codes + U' ' : word.codes);
    }
    end_piece();
  }

  // Poppler breaks a word whose baseline slopes, so a word lies level where that still covers it.
  void move_to_word(const Bounds& word, float angle) {
    const float length = word.right - word.left;
    const bool level = length * std::abs(skew_of(angle)) < size_ / 2;
    const TextFrame frame(level ? angle - skew_of(angle) : angle);
    const ocrc_point centre = frame.from_picture(
        TextFrame(angle).to_picture({word.left + length / 2, (word.top + word.bottom) / 2}));
    const ocrc_point origin =
        frame.to_picture({centre.x - length / 2, centre.y + (0.5F - kDescent) * size_});
    const ocrc_point along = frame.to_picture({1, 0});
    for (const float value : {along.x, -along.y, along.y, along.x}) append_operand(value, 4);
    for (const float value : {origin.x, page_height_ - origin.y}) append_operand(value, 2);
    operators_ += "Tm ";
  }

  void append_operand(float value, int decimals) {
    append_fixed(operators_, value, decimals);
    operators_ += ' ';
  }

  void set_glyph_width(float width) {
    end_piece();
    append_operand(100 * width / (size_ * kGlyphWidth), 2);
    operators_ += "Tz ";
  }

  void show(const std::u32string& codes) {
    bool in_string = false;
    for (const char32_t code : codes) {
      if (plane_ != plane_of(code)) {
        if (std::exchange(in_string, false)) operators_ += '>';
        end_piece();
        plane_ = plane_of(code);
        append(operators_, "{} {:.2f} Tf ", font_name(settings_.font_prefix, *plane_), size_);
      }
      if (!std::exchange(in_piece_, true)) operators_ += '[';
      if (!std::exchange(in_string, true)) operators_ += '<';
      used_.set(code / kBlockSize);
      for (const int shift : {12, 8, 4, 0}) operators_ += "0123456789ABCDEF"[code >> shift & 0xF];
    }
    if (in_string) operators_ += '>';
  }

  void end_piece() {
    if (std::exchange(in_piece_, false)) operators_ += "]TJ\n";
  }

  const float page_height_;
  const LayerSettings& settings_;
  UsedBlocks& used_;
  bool ends_word_ = true;
  bool in_piece_ = false;                // what one operator shows
  float size_ = 0;                       // of the font, and so the height of the line
  std::optional<char32_t> plane_;        // of the font that is set
  std::string operators_ = "BT 3 Tr\n";  // neither filled nor stroked
};

}  // namespace

std::string text_layer(const Page& page, std::span<const Line> lines, const LayerSettings& settings,
                       UsedBlocks& used) {
  TextLayer layer(page.height, settings, used);
  for (const Line& line : lines) layer.add(line);
  QPDFMatrix m = settings.displayed_to_page;
  m.scale(1.0 / page.width, 1.0 / page.height);
  return std::format("{}q {:.7f} {:.7f} {:.7f} {:.7f} {:.3f} {:.3f} cm\n{}Q{}\n",
                     settings.artifact ? "/Artifact BMC " : "", m.a, m.b, m.c, m.d, m.e, m.f,
                     layer.finish(), settings.artifact ? " EMC" : "");
}

}  // namespace ocrc::sdk
