#include "tools/reading/page_format.h"

#include "tools/support/json.h"

namespace ocrc::tools {
namespace {

std::string as_text(const ReadPage& page) {
  std::string text;
  for (uint32_t i = 0; const ocrc_line* line = ocrc_result_line(page.result, i); ++i) {
    text.append(line->text, line->text_size).push_back('\n');
  }
  return text;
}

std::string as_json(const ReadPage& page) {
  Json lines = Json::array();
  for (uint32_t i = 0; const ocrc_line* line = ocrc_result_line(page.result, i); ++i) {
    Json box = Json::array();
    for (const ocrc_point& corner : line->box) {
      box.push_back({rounded(corner.x, 1), rounded(corner.y, 1)});
    }
    lines.push_back({{"text", std::string_view(line->text, line->text_size)},
                     {"score", rounded(line->score, 5)},
                     {"box", std::move(box)}});
  }
  return to_text({{"file", page.file},
                  {"page", page.number},
                  {"width", page.width},
                  {"height", page.height},
                  {"lines", std::move(lines)}});
}

}  // namespace

std::string format_page(const ReadPage& page, PageFormat format) {
  return format == PageFormat::kJson ? as_json(page) : as_text(page);
}

}  // namespace ocrc::tools
