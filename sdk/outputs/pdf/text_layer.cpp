#include "sdk/outputs/pdf/text_layer.h"

#include "sdk/outputs/append.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

constexpr float kMinWidth = 0.5F;   // pixels: readers drop text that has none
constexpr float kMinSpace = 0.18F;  // of the font's size: some readers go by gaps alone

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

class TextLayer {
 public:
  TextLayer(uint32_t page_height, UsedBlocks& used)
      : page_height_(static_cast<float>(page_height)), used_(used) {}

  void add(const Line& line) {
    const float angle = angle_of(line.box);
    const TextFrame frame(angle);
    size_ = std::max(1.0F, height_of(line.box));
    plane_.reset();
    const auto words = from_left(line.words, frame);
    for (size_t i = 0; i < words.size(); ++i) {
      auto [bounds, word] = words[i];
      // The last word has a space too, for readers that would join this line to one beside it.
      const float space = kMinSpace * size_;
      const float next = i + 1 < words.size() ? words[i + 1].first.left : bounds.right + space;
      bounds.right = std::clamp(next - space, (bounds.left + bounds.right) / 2, bounds.right);
      move_to_word(bounds, angle);
      const std::vector<Run> runs = runs_of(*word, frame);
      for (size_t k = 0; k < runs.size(); ++k) {
        show(runs[k].codes,
             (k + 1 < runs.size() ? runs[k + 1].start : bounds.right) - runs[k].start);
      }
      show(U" ", next - bounds.right);
    }
  }

  std::string finish() { return std::move(operators_ += "ET\n"); }

 private:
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

  void show(const std::u32string& codes, float width) {
    if (plane_ != plane_of(codes[0])) {
      plane_ = plane_of(codes[0]);
      append(operators_, "{} {:.2f} Tf ", font_name(*plane_), size_);
    }
    const float stretch =
        std::max(kMinWidth, width) / (size_ * kGlyphWidth * static_cast<float>(codes.size()));
    append_operand(100 * stretch, 2);
    operators_ += "Tz <";
    for (const char32_t code : codes) {
      used_.set(code / kBlockSize);
      for (const int shift : {12, 8, 4, 0}) operators_ += "0123456789ABCDEF"[code >> shift & 0xF];
    }
    operators_ += ">Tj\n";
  }

  const float page_height_;
  UsedBlocks& used_;
  float size_ = 0;                       // of the font, and so the height of the line
  std::optional<char32_t> plane_;        // of the font that is set
  std::string operators_ = "BT 3 Tr\n";  // neither filled nor stroked
};

}  // namespace

std::string text_layer(const Page& page, UsedBlocks& used) {
  TextLayer layer(page.height, used);
  for (const Line& line : page.lines) layer.add(line);
  return layer.finish();
}

}  // namespace ocrc::sdk
