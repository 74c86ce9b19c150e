// The OCR pipeline, from pixels to lines of text. Each context has a reader, whose working memory
// serves one call after another.
#pragma once

#include <cstdint>

#include "runtime/ocr/boxes.h"
#include "runtime/ocr/detector.h"
#include "runtime/ocr/orientation.h"
#include "runtime/ocr/reading_order.h"
#include "runtime/plan/loader.h"

namespace ocrc::runtime {

struct ReadSettings {
  BoxSettings boxes;
  float squeeze;
  float line_threshold;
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
};

struct TextLines {
  Vector<ocrc_line> lines;
  Vector<ocrc_span> spans;       // for each line, its characters and then its words
  Vector<uint32_t> first_spans;  // one for each line
  Vector<char> text;             // what they all point into
  uint32_t turn = 0;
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
  Status find_lines(const Call& call, const Picture& picture, const Picture& page,
                    const BoxSettings& settings);
  Status recognize(const Call& call, float squeeze);
  Status fix_orientation(const Call& call);
  // Gives the lines in the sequence of order_, with `frame` pixels taken off their coordinates.
  Status publish(float frame, TextLines& result) const;

  Sampler sampler_;
  Detector detector_;
  BoxFinder box_finder_;
  Recognizer recognizer_;
  Orienter orienter_;
  Vector<uint8_t> framed_pixels_;
  Vector<Quad> boxes_;
  Vector<Line> lines_;
  LineSorter line_sorter_;
  Vector<PageLine> page_lines_;
  Vector<Place> order_;
};

}  // namespace ocrc::runtime
