// A row for each line, in reading order.
#include "tools/outputs/text_document.h"
#include "tools/outputs/unicode.h"

namespace ocrc::tools {

TextDocument plain_text() {
  return {.page = [](const Page& page) {
    std::string text;
    for (const Line& line : page.lines) text.append(printable(line.text)).push_back('\n');
    return text;
  }};
}

}  // namespace ocrc::tools
