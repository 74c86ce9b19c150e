// A row for each line, in reading order.
#include "sdk/outputs/text_document.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {

TextDocument plain_text() {
  return {.page = [](const Page& page) {
    std::string text;
    for (const Line& line : page.lines) text.append(printable(line.text)).push_back('\n');
    return text;
  }};
}

}  // namespace ocrc::sdk
