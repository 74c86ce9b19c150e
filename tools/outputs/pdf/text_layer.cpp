#include "tools/outputs/pdf/text_layer.h"

#include "tools/outputs/append.h"
#include "tools/outputs/unicode.h"

namespace ocrc::tools {
namespace {

constexpr float kMinWidth = 0.5F;  // pixels: readers drop text that has none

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
// would be more exact, but readers would then split words. Each word is followed by a space.
std::vector<Run> runs_of(const Line& line, const TextFrame& frame) {
  std::vector<Run> runs;
  for (const auto& [word_bounds, word] : from_left(line.words, frame)) {
    const size_t first_run = runs.size();
    for (const auto& [bounds, character] : from_left(word->characters, frame)) {
      const bool wide = display_width(character->text) > 1;
      for (std::string_view text = character->text; !text.empty();) {
        const char32_t code = take_printable(text);
        if (runs.size() == first_run || runs.back().wide != wide ||
            plane_of(runs.back().codes[0]) != plane_of(code)) {
          runs.push_back({bounds.left, wide});
        }
        runs.back().codes += code;
      }
    }
    runs.push_back({word_bounds.right, false, U" "});
  }
  return runs;
}

class TextLayer {
 public:
  TextLayer(uint32_t page_height, UsedBlocks& used)
      : page_height_(static_cast<float>(page_height)), used_(used) {}

  void add(const Line& line) {
    const TextFrame frame(angle_of(line.box));
    const std::vector<Run> runs = runs_of(line, frame);
    if (runs.empty()) return;
    const float size = std::max(1.0F, height_of(line.box));
    const float baseline = frame.from_picture(line.box[3]).y - kDescent * size;
    const ocrc_point origin = frame.to_picture({runs[0].start, baseline});
    const ocrc_point along = frame.to_picture({1, 0});
    append(operators_, "{0:.5f} {1:.5f} {2:.5f} {0:.5f} {3:.2f} {4:.2f} Tm\n", along.x, -along.y,
           along.y, origin.x, page_height_ - origin.y);

    float pen = runs[0].start;
    for (size_t i = 0; i < runs.size(); ++i) {
      const char32_t plane = plane_of(runs[i].codes[0]);
      if (i == 0 || plane != plane_of(runs[i - 1].codes[0])) {
        append(operators_, "{} {:.2f} Tf ", font_name(plane), size);
      }
      // The last space parts this line from one beside it, in readers that would join them.
      const float end = i + 1 < runs.size() ? runs[i + 1].start : pen + size / 8;
      const float width = std::max(kMinWidth, end - pen);
      show(runs[i].codes, width / size);
      pen += width;
    }
  }

  std::string finish() { return std::move(operators_ += "ET\n"); }

 private:
  void show(const std::u32string& codes, float width_in_sizes) {
    const float stretch = width_in_sizes / (kGlyphWidth * static_cast<float>(codes.size()));
    append(operators_, "{:.2f} Tz <", 100 * stretch);
    for (const char32_t code : codes) {
      used_.set(code / kBlockSize);
      for (const int shift : {12, 8, 4, 0}) operators_ += "0123456789ABCDEF"[code >> shift & 0xF];
    }
    operators_ += ">Tj\n";
  }

  const float page_height_;
  UsedBlocks& used_;
  std::string operators_ = "BT 3 Tr\n";  // neither filled nor stroked
};

}  // namespace

std::string text_layer(const Page& page, UsedBlocks& used) {
  TextLayer layer(page.height, used);
  for (const Line& line : page.lines) layer.add(line);
  return layer.finish();
}

}  // namespace ocrc::tools
