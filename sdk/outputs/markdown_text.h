// Text as Markdown that shows just that text: in CommonMark, and in GitHub's dialect.
#pragma once

#include <string>
#include <string_view>

namespace ocrc::sdk {

// `line` is printable(), or has tabs too. Nothing of it becomes markup, a link or HTML.
void append_as_markdown(std::string& markdown, std::string_view line);

}  // namespace ocrc::sdk
