// The OCR pipeline, from pixels to lines of text. Each context has a reader, whose working memory
// serves one call after another.
#pragma once

#include <cstdint>

#include "runtime/ocr/boxes.h"
#include "runtime/ocr/detector.h"
#include "runtime/ocr/orientation.h"
#include "runtime/ocr/page_turn.h"
#include "runtime/ocr/reading_order.h"
#include "runtime/ocr/small_print.h"
#include "runtime/ocr/stacks.h"
#include "runtime/ocr/text_lines.h"
#include "runtime/plan/loader.h"

namespace ocrc::runtime {

// These bound a context's memory. A tile holds a 1600 x 1600 map; a pass of REC, a dense form.
constexpr uint64_t kTilePixels = 1600 * 1600;
constexpr uint32_t kRecPassCells = 2048;
constexpr uint32_t kClsPassCells = 32;

struct ReadSettings {
  BoxSettings boxes;
  float squeeze;
  float line_threshold;
  uint32_t flags;
  Order order;
  const char* allow;
  const char* deny;
  Span<const ocrc_region> regions;

  [[nodiscard]] bool has(uint32_t flag) const { return (flags & flag) != 0; }
};

// The plan's settings, with a caller's options on top.
Status resolve_settings(const fb::OcrSettings& plan, const ocrc_read_options& options,
                        ReadSettings& settings);

// Where one call runs, and where it adds its times.
struct Call {
  Loader& loader;
  Variant& variant;
  Context& context;
  ocrc_statistics& statistics;
  uint32_t halvings = 0;  // of each pass, when memory has run out
};

class Reader {
 public:
  Status read_page(const Call& call, const Picture& picture, const ReadSettings& settings,
                   TextLines& result);
  Status read_crops(const Call& call, Span<const Picture> crops, const ReadSettings& settings,
                    TextLines& result);
  // Writes a dense map of the picture's own size.
  Status detect_map(const Call& call, const Picture& picture, uint8_t* map);

 private:
  Status find_lines(const Call& call, const MapLayout& layout, const BoxSettings& settings);
  Status add_small_print(const Call& call, float scale, const ReadSettings& settings);
  Status recognize(const Call& call, float squeeze);
  Status read_crowded_again(const Call& call);
  Status fix_orientation(const Call& call, int& turn);
  // Leaves the lines of a picture in lines_, and their sequence in order_.
  Status read_part(const Call& call, const Picture& picture, const ReadSettings& settings,
                   int& turn);
  // Adds those lines to `result`, with `shift` added to their coordinates.
  Status publish(Point shift, uint32_t region, const ReadSettings& settings,
                 TextLines& result) const;

  Sampler sampler_;
  Detector detector_;
  BoxFinder box_finder_;
  SmallPrintFinder small_print_;
  Alphabet alphabet_;
  Recognizer recognizer_;
  StackJoiner stack_joiner_;
  Orienter orienter_;
  TurnFinder turn_finder_;
  Picture page_;  // what the GPU has: the picture being read, perhaps in a frame
  Vector<uint8_t> framed_pixels_;
  Vector<ScoredBox> boxes_;
  Vector<Line> lines_;
  LineSorter line_sorter_;
  Vector<PageLine> page_lines_;
  Vector<Place> order_;
};

}  // namespace ocrc::runtime
