// hOCR 1.2, as XHTML.
#include "sdk/outputs/append.h"
#include "sdk/outputs/areas.h"
#include "sdk/outputs/text_document.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

constexpr const char* kOpening = R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN"
 "http://www.w3.org/TR/xhtml1/DTD/xhtml1-transitional.dtd">
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
 <title>ocrc</title>
 <meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>
 <meta name="ocr-system" content="ocrc )" OCRC_VERSION R"("/>
 <meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_dir ocrp_wconf"/>
</head>
<body>
)";

// hOCR has no escapes, and a quote or a semicolon would end the property. The name may be a URL,
// so what cannot stand is written as in one.
std::string image_name(std::string_view file) {
  std::string name;
  while (!file.empty()) {
    const std::string_view rest = file;
    const char32_t code = take_printable(file);
    const std::string_view bytes = rest.substr(0, rest.size() - file.size());
    if (code == '"' || code == ';' || code == '%' || printable(bytes) != bytes) {
      for (const char byte : bytes) append(name, "%{:02X}", static_cast<uint8_t>(byte));
    } else {
      name += bytes;
    }
  }
  return markup_escaped(name);
}

// Leaves the title open for more properties.
void open_element(std::string& xml, std::string_view tag, std::string_view kind, int id,
                  PixelBounds box) {
  xml.append(1, '<').append(tag).append(" class=\"").append(kind).append("\" id=\"");
  xml.append(kind.substr(kind.find('_') + 1)).append({'_', kPlaceInBatch});
  append_integers(xml, '_', {id});
  append_integers(xml += "\" title=\"bbox", ' ', {box.left, box.top, box.right, box.bottom});
}

void append_direction(std::string& xml, const Line& line, PixelBounds box) {
  const float angle = angle_of(line.box);
  const int quarters = quarters_of(angle);
  if (quarters != 0) {
    append(xml, "; textangle {}", 360 - 90 * quarters);  // anticlockwise
    return;
  }
  const float slope = std::tan(angle);
  const ocrc_point foot = line.box[3];
  const float at_left =
      foot.y - kDescent * height_of(line.box) + slope * (static_cast<float>(box.left) - foot.x);
  append(xml, "; baseline {:.3f} {}", slope, std::lround(at_left) - box.bottom);
}

std::string page_element(const Page& page, const PageTree& tree) {
  std::string xml;
  append(xml, R"(<div class="ocr_page" id="page_{}" title="image &quot;{}&quot;; )", kPlaceInBatch,
         image_name(page.file));
  append(xml, "bbox 0 0 {} {}; ppageno {}", page.width, page.height, kIndexInBatch);
  if (page.dpi) append(xml, "; scan_res {:.0f} {:.0f}", page.dpi->x, page.dpi->y);
  xml += "\">\n";
  int blocks = 0, lines = 0, words = 0;
  for (const TextArea block : areas_of(tree)) {
    const PixelBounds block_box = bounds_of(block, page);
    open_element(xml += ' ', "div", "ocr_carea", ++blocks, block_box);
    open_element(xml += "\">\n  ", "p", "ocr_par", blocks, block_box);
    xml += "\">\n";
    for (const BlockRow& row : block) {
      const Line& line = page.lines[row.parts[0].line];
      const PixelBounds line_box = bounds_of(TextArea(&row, 1), page);
      open_element(xml += "   ", "span", "ocr_line", ++lines, line_box);
      append_direction(xml, line, line_box);
      xml += starts_right_to_left(row.text) ? "\" dir=\"rtl\">\n" : "\">\n";
      for (const LinePart& part : row.parts) {
        for (const Word& word : words_of(part, page)) {
          open_element(xml += "    ", "span", "ocrx_word", ++words, bounds_of(word, page));
          append(xml, "; x_wconf {}\">{}</span>\n", std::lround(100 * word.score),
                 markup_escaped(word.text));
        }
      }
      xml += "   </span>\n";
    }
    xml += "  </p>\n </div>\n";
  }
  for (const UnreadLine& line : page.unread) {
    open_element(xml += ' ', "div", "ocr_carea", ++blocks,
                 bounds_of(TextSpan{.box = line.box}, page));
    append(xml, "; x_unread {}\"></div>\n", markup_escaped(line.tag()));
  }
  xml += "</div>\n";
  return xml;
}

}  // namespace

TextDocument hocr() {
  return {.opening = kOpening, .page = page_element, .closing = "</body>\n</html>\n"};
}

}  // namespace ocrc::sdk
