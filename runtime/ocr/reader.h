// The OCR pipeline, from pixels to lines of text. Each context has a reader, whose working memory
// serves one call after another.
#pragma once

#include <cstdint>

#include "runtime/ocr/stages.h"
#include "runtime/ocr/text_lines.h"

namespace ocrc::runtime {

class Reader {
 public:
  Status read_page(const Call& call, const Picture& picture, const ReadSettings& settings,
                   TextLines& result);
  Status read_crops(const Call& call, Span<const Picture> crops, const ReadSettings& settings,
                    TextLines& result);
  // Writes a dense map of the picture's own size.
  Status detect_map(const Call& call, const Picture& picture, uint8_t* map);

 private:
  // Adds the page's lines and marks to `result`.
  Status publish(uint32_t region, const ReadSettings& settings, TextLines& result) const;

  Stages stages_;
  Page page_;
};

}  // namespace ocrc::runtime
